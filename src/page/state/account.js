// The player's account: logging in and out, and the games that the server keeps for it.

import { fragment } from "../address.js";
import { CHALLENGE_ENDED, KEY_UNKNOWN, NOT_CONNECTED, newsText, WRONG_LINK } from "../words.js";
import { enter, go, HOME, reconnect } from "./navigation.js";

/** @import {AccountMessage, Action, OwnGame, Refusal, State} from "../types.js" */

/**
 * Whether the server is for members only, and the player is a guest.
 * @param {Pick<State, "info" | "account">} state
 */
export function mustLogIn({ info, account }) {
  return Boolean(info?.members_only) && !account;
}

/**
 * The line that a new connection logs in with, if any.
 * @param {State} state
 */
export function logIn(state) {
  state.loggingIn = state.saved.account?.key ?? null;
  return state.loggingIn ? [`login ${state.loggingIn}`] : [];
}

/**
 * Logs in with the key of a link. It replaces the saved one only once the server has taken it.
 * @param {State} state
 * @param {string} key
 */
export function useKey(state, key) {
  // A member who has had to log in goes on to the link that they opened.
  const lines = mustLogIn(state) ? [] : go(state, HOME);
  reconnect(state);
  state.newKey = key;
  return state.isOpen ? [...lines, ...tryNewKey(state)] : [];
}

/** @param {State} state */
export function tryNewKey(state) {
  const lines = state.newKey && !state.loggingIn ? [`login ${state.newKey}`] : [];
  state.loggingIn ??= state.newKey;
  return lines;
}

/**
 * Returns the lines to send.
 * @param {State} state
 * @param {AccountMessage} message
 */
export function noteAccount(state, { name, key, saved: isSaved }) {
  const { saved, loggingIn, dialog } = state;
  const known = key ?? loggingIn;
  if (saved.account && saved.account.name !== name) forgetSeats(state);
  if (state.newKey === loggingIn) state.newKey = null;
  saved.account = name && known ? { name, key: known } : null;
  state.account = name;
  state.loggingIn = null;
  if (!key) return tryNewKey(state);
  state.dialog = { id: "sharing", link: "account", isSaved };
  if (dialog?.id !== "naming") return [];
  // The name is the account's from now on, and this browser's seats become its seats.
  state.name = saved.name = null;
  const seats = [...saved.games].filter(([, it]) => it.kind !== "computer" && !it.isSecond);
  return seats.map(([seat]) => `adopt ${seat}`);
}

/**
 * The server has refused the key. A saved one is kept, since a ban may end, and a host may have
 * started the server without its store by mistake. Returns the lines to send.
 * @param {State} state
 * @param {Refusal} refusal
 */
export function withoutLogin(state, { reason, text }) {
  const isNew = state.newKey === state.loggingIn;
  if (isNew) state.newKey = null;
  else state.account = null;
  const unknown = `${KEY_UNKNOWN}${mustLogIn(state) ? "" : ", so you play as a guest"}.`;
  state.note = reason === "banned" ? text : isNew ? WRONG_LINK : unknown;
  state.loggingIn = null;
  return tryNewKey(state);
}

/**
 * Follows another tab that has logged in or out. Returns whether this one has to connect anew.
 * @param {State} state
 * @param {string | undefined} before The key that was saved until now.
 */
export function followSavedAccount(state, before) {
  const { account } = state.saved;
  if (account?.key === before) return false;
  state.account = account?.name ?? null;
  return state.isOpen || ["logged_out", "no_login"].includes(state.goodbye?.reason ?? "");
}

/**
 * Drops the keys to the account's seats, except those in its games. On a device that has left the
 * account, they would still play as it.
 * @param {State} state
 * @param {OwnGame[]} mine
 */
export function forgetSeats({ saved: { games } }, mine = []) {
  for (const [key, game] of games)
    if ("room" in game && game.isAccounts && mine.every((it) => it.room !== game.room))
      games.delete(key);
}

/**
 * @param {State} state
 * @param {OwnGame[]} games
 */
export function noteNews(state, games) {
  const text = games.slice(0, 2).map(newsText).join(" ");
  const isListed = state.screen.goal.kind === "home" && games[0].status !== "declined";
  if (!isListed) state.note = text;
  state.alert = { text };
  state.askedAt.delete("games");
}

/**
 * @param {State} state
 * @param {string} note
 */
export function leaveChallenge(state, note = CHALLENGE_ENDED) {
  const lines = go(state, HOME);
  state.note = note;
  return lines;
}

/**
 * @param {string} room
 * @param {{opponent?: string, isOwn?: boolean}} more
 */
const roomOf = (room, more) =>
  /** @type {const} */ ({ kind: "room", room, variant: null, key: null, isSecond: false, ...more });

/** @type {Record<string, Action>} */
export const ACCOUNT_ACTIONS = {
  register(state, name) {
    const isSaving = state.connection === "online";
    state.dialog = { id: "naming", isSaving, error: isSaving ? "" : NOT_CONNECTED };
    if (isSaving) return [`register ${name}`];
  },
  "open-own": (state, room) => go(state, roomOf(room, { isOwn: true })),
  challenge: (state, opponent) => go(state, roomOf("", { opponent })),
  refuse: (_, room) => [`decline ${fragment("room", room)}`, "games"],
  withdraw(state) {
    const room = state.screen.snapshot?.room ?? "";
    return [...go(state, HOME), `decline ${fragment("room", room)}`];
  },
  standings: (state) => go(state, { kind: "standings", page: 1 }),
  history: (state) => go(state, { kind: "history", page: 1 }),
  page(state, number) {
    if (!("page" in state.screen.goal)) return;
    state.screen.goal.page = Number(number);
    return enter(state);
  },
  ask(state, question) {
    if (question === "logout" || question === "newkey" || question === "unregister")
      state.dialog = { id: "confirm", question };
  },
};
