// What outlives a reload. A browser may refuse storage, and the page then works without it.

/** @import {Seat, State} from "./types.js" */

// Each item has a version. Servers under different prefixes of one host share its storage.
const NAME = `tictactoe:1:${location.pathname}`;
const TAB = `tictactoe:tab:2:${location.pathname}`;
const SEATS = `tictactoe:seats:1:${location.pathname}`;
const MAX_SEATS = 200;

/**
 * @template T
 * @param {() => T} access
 */
function attempt(access) {
  try {
    return access();
  } catch {}
}

/** @returns {Partial<State>} */
export function load() {
  const tab = attempt(() => JSON.parse(sessionStorage.getItem(TAB) ?? "{}"));
  return { name: attempt(() => localStorage.getItem(NAME)) ?? null, ...tab };
}

/**
 * A reload goes straight back to this tab's own seat or game.
 * @param {State} state
 */
export function saveTab({ goal, key, snapshot, receivedAt, isMuted, name }) {
  const tab = { goal, key, snapshot, receivedAt, isMuted, name };
  attempt(() => sessionStorage.setItem(TAB, JSON.stringify(tab)));
}

/** @param {string} name */
export function saveName(name) {
  attempt(() => localStorage.setItem(NAME, name));
}

/** @returns {Seat[]} */
function loadSeats() {
  return attempt(() => JSON.parse(localStorage.getItem(SEATS) ?? "[]")) ?? [];
}

/** @param {Seat[]} seats Oldest first. */
function saveSeats(seats) {
  attempt(() => localStorage.setItem(SEATS, JSON.stringify(seats.slice(-MAX_SEATS))));
}

/**
 * Only its key takes a seat, so the key has to outlive the tab.
 * @param {Seat} seat
 */
export function rememberSeat(seat) {
  const seats = loadSeats();
  if (!seats.some((it) => it.key === seat.key)) saveSeats([...seats, seat]);
}

/** @param {string | null} key */
export function forgetSeat(key) {
  saveSeats(loadSeats().filter((it) => it.key !== key));
}

/**
 * This browser's keys to the room that `text` names. A made-up name may be inside a link.
 * @param {string} text
 */
export function keysTo(text) {
  const plain = (/** @type {string} */ name) => name.toLowerCase().replace(/[\s-]+/g, " ");
  const isNamed = (/** @type {Seat} */ { room, isMadeUp }) =>
    isMadeUp ? plain(text).includes(plain(room)) : plain(text) === plain(room);
  return loadSeats()
    .filter(isNamed)
    .map((it) => it.key);
}
