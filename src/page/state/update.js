// The only way to change the state. Nothing in this folder needs a browser.

import { CHAT_UNSENT, TAP_UNSENT } from "../words.js";
import { followSavedAccount, logIn, mustLogIn, tryNewKey } from "./account.js";
import { ACTIONS } from "./actions.js";
import { followAddress } from "./addresses.js";
import { unsentQuestions } from "./analysis.js";
import { listedGames, rememberChat } from "./games.js";
import { received } from "./messages.js";
import { enter, HOME, reconnect, request } from "./navigation.js";
import { isAtMenu, isPlaying, newScreen } from "./screen.js";

/** @import {Input, Saved, SavedTab, State} from "../types.js" */

/** After these goodbyes, a later connection may well succeed. */
const TEMPORARY = ["stopping", "fault", "full", "per_ip", "not_reading"];
const REFRESH_INTERVAL = 3000;
/** In one second, in which the server allows 20 lines. */
const MAX_REFRESHES = 10;

/**
 * @param {Saved} saved
 * @param {SavedTab | null} tab What this tab had before a reload.
 * @returns {State}
 */
export function initial(saved, tab) {
  return {
    screen: { ...newScreen(HOME), ...tab?.screen },
    saved,
    dialog: null,
    note: "",
    alert: null,
    name: tab?.name ?? saved.name,
    account: saved.account?.name ?? null,
    loggingIn: null,
    newKey: null,
    tab: Math.random(),
    connection: "connecting",
    isOpen: false,
    hasNetwork: true,
    goodbye: null,
    stopsAt: null,
    info: null,
    pendingLeaves: 0,
    askedAt: new Map(),
  };
}

/**
 * Changes `state`, and returns the lines to send to the server.
 * @param {State} state
 * @param {Input} input
 * @param {number} now
 * @returns {string[]}
 */
export function update(state, input, now) {
  const hadToLogIn = mustLogIn(state);
  const lines = apply(state, input, now) ?? [];
  if (isDialogOutdated(state)) state.dialog = null;
  if (mustLogIn(state)) return lines.filter((line) => /^(info|login)/.test(line));
  if (hadToLogIn && state.isOpen) lines.push("info", ...askAnew(state, now));
  rememberChat(state);
  // An account's lists move the buttons below them, so they do not wait for the next tick.
  const needsLists = state.isOpen && state.account && !state.askedAt.has("games");
  const isHome = state.screen.goal.kind === "home";
  return [...lines, ...ask(state), ...(needsLists && isHome ? refresh(state, now) : [])];
}

/**
 * The lines that ask for what the screen waits for. They wait for a connection, unlike a move.
 * @param {State} state
 */
function ask(state) {
  const { screen } = state;
  const { record, search } = unsentQuestions(state);
  const lines = [screen.pasted && `moves from ${screen.pasted}`, record, search].flatMap(
    (it) => it || [],
  );
  if (lines.length && state.goodbye?.reason === "idle") reconnect(state);
  if (!state.isOpen) return [];
  screen.pasted = null;
  screen.asking ??= search ?? null;
  if (screen.analysis && record) screen.analysis.isRecordAsked = true;
  return lines;
}

/**
 * Whether the game or the seat that the open dialog is about has gone.
 * @param {State} state
 */
function isDialogOutdated({ dialog, screen, account }) {
  if (dialog?.id === "profile" || (dialog?.id === "sharing" && dialog.link === "account"))
    return !account;
  if (dialog?.id === "setup") return !screen.analysis;
  if (dialog?.id === "sharing")
    return !(dialog.link === "game" ? screen.analysis : screen.snapshot?.key);
  return (
    dialog?.id === "confirm" && ["leave", "resign"].includes(dialog.question) && !isPlaying(screen)
  );
}

/**
 * @param {State} state
 * @param {Input} input
 * @param {number} now
 */
function apply(state, input, now) {
  switch (input.type) {
    case "action":
      return perform(state, input.name, input.value, now);
    case "address":
      state.note = "";
      return followAddress(state, input.url, now, input.depth);
    case "message":
      return received(state, input.message, now);
    case "opened":
      state.isOpen = true;
      return ["info", ...logIn(state), ...tryNewKey(state), ...askAnew(state, now)];
    case "closed": {
      const isFinal = state.goodbye && !TEMPORARY.includes(state.goodbye.reason);
      state.hasNetwork = input.hasNetwork;
      return disconnect(state, isFinal ? "closed" : "retrying");
    }
    case "suspended":
      return disconnect(state, state.connection === "closed" ? "closed" : "suspended");
    case "resumed":
      if (state.connection === "suspended") state.connection = "connecting";
      return;
    case "saved":
      return takeSaved(state, input.saved);
    case "tick":
      return tick(state, input.isVisible, now);
  }
}

/**
 * The lines for a connection that has not been asked for anything yet.
 * @param {State} state
 * @param {number} now
 */
function askAnew(state, now) {
  state.pendingLeaves = 0;
  state.screen.asking = null;
  if (state.screen.analysis) state.screen.analysis.isRecordAsked = false;
  state.askedAt.clear();
  return new Set([...enter(state), ...refresh(state, now)]);
}

/**
 * @param {State} state
 * @param {string} name
 * @param {string} value
 * @param {number} now
 */
function perform(state, name, value, now) {
  const { screen } = state;
  state.note = screen.tapAnswer = "";
  const lines = ACTIONS.get(name)?.(state, value, now);
  // A new screen and a move are asked for again on a new connection, and chat stays in its field.
  if (lines?.length && state.screen === screen && name !== "move" && name !== "say") {
    if (state.isOpen) screen.isUnanswered = true;
    else state.note = TAP_UNSENT;
  }
  return lines;
}

/**
 * Takes what another tab has saved. Like a seat, a game against the computer belongs to the tab that
 * opened it last.
 * @param {State} state
 * @param {Saved} saved
 */
function takeSaved(state, saved) {
  const { goal } = state.screen;
  const [before, after] = [state.saved, saved].map(({ games }) => {
    const game = goal.kind === "computer" ? games.get(goal.id) : undefined;
    return game?.kind === "computer" && game.tab;
  });
  const key = state.saved.account?.key;
  state.saved = saved;
  if (followSavedAccount(state, key)) return disconnect(state, "connecting");
  if (!after || after === before) return [];
  state.goodbye = { reason: "replaced", text: "" };
  return disconnect(state, "closed");
}

/**
 * @param {State} state
 * @param {State["connection"]} connection
 */
function disconnect(state, connection) {
  const { screen } = state;
  if (screen.isUnanswered) state.note = TAP_UNSENT;
  if (screen.said) state.note = CHAT_UNSENT;
  state.connection = connection;
  state.isOpen = screen.isSynced = screen.isUnanswered = false;
  state.stopsAt = screen.said = screen.asking = null;
  return [];
}

/**
 * @param {State} state
 * @param {boolean} isVisible
 * @param {number} now
 */
function tick(state, isVisible, now) {
  const isHome = state.screen.goal.kind === "home";
  // The first screen is refreshed even when hidden, since it alerts the player to their turns.
  if (!isVisible && !isHome) return [];
  if (state.isOpen) return refresh(state, now);
  // The server closes a connection that only polls as idle. Reconnect if the player would notice.
  const isSeen = isVisible || state.saved.settings.notify;
  if (state.goodbye?.reason === "idle" && isSeen && refreshLines(state).length) reconnect(state);
  return [];
}

/**
 * The commands that the present screen polls with, since the server pushes nothing at the menu.
 * @param {State} state
 */
function refreshLines(state) {
  const { kind } = state.screen.goal;
  if (kind !== "home") return isAtMenu(state.screen) && kind !== "history" ? request(state) : [];
  const seats = listedGames(state).filter(([, game]) => game.kind !== "computer");
  return [...(state.account ? ["games", "who"] : []), ...seats.map(([key]) => `peek ${key}`)];
}

/**
 * Those of the lines that are due, the longest overdue first.
 * @param {State} state
 * @param {number} now
 */
function refresh(state, now) {
  const age = (/** @type {string} */ line) => now - (state.askedAt.get(line) ?? 0);
  const due = refreshLines(state).filter((line) => age(line) >= REFRESH_INTERVAL);
  const lines = due.sort((a, b) => age(b) - age(a)).slice(0, MAX_REFRESHES);
  for (const line of lines) state.askedAt.set(line, now);
  return lines;
}
