// How each message from the server changes the state.

import { alertText } from "../headlines.js";
import { isolated, NEWCOMER, refusalText, STATUSES, WARNINGS } from "../words.js";
import {
  forgetSeats,
  leaveChallenge,
  mustLogIn,
  noteAccount,
  noteNews,
  withoutLogin,
} from "./account.js";
import { noteRecord, noteReview } from "./analysis.js";
import { awaitsYou, isRunning, leaveSeat, notePeek } from "./games.js";
import { go, HOME, request } from "./navigation.js";
import { showMissedEnding, withoutGame, withoutKey } from "./returns.js";
import { chatLines, isCutShort, newScreen } from "./screen.js";
import { noteLastGame, showSnapshot } from "./snapshots.js";

/** @import {Message, Peek, Refusal, Screen, State} from "../types.js" */

const CHAT_LINES = 50;
const LOGIN_REFUSALS = ["wrong_key", "banned"];
/** These need no note, since the screen already shows why the command no longer applies. */
const OVERTAKEN = [
  "moved_meanwhile",
  "ended_meanwhile",
  "no_hint",
  "not_a_command",
  "nothing_to_adopt",
  "coach_is_off",
];
/** The server has no use for the moves of the analysis board. */
const NOT_ANALYSED = [
  "bad_opening",
  "bad_record",
  "long_line",
  "no_moves",
  "no_advice",
  "still_thinking",
];

/**
 * Returns the lines to send in answer.
 * @param {State} state
 * @param {Message} message
 * @param {number} now
 * @returns {string[]}
 */
export function received(state, message, now) {
  if (message.type === "bye") {
    state.goodbye = message;
    return [];
  }
  state.connection = "online";
  state.goodbye = null;
  if (message.type !== "pong") state.screen.isUnanswered = false;
  if (message.type === "info") state.info = message;
  if (message.type === "name") named(state, message.name);
  if (message.type === "account") return noteAccount(state, message);
  if (message.type === "news") noteNews(state, message.games);
  if (message.type === "announcement") {
    state.note = `The host says: ${isolated(message.text)}`;
    state.alert = { text: state.note };
  }
  if (state.loggingIn && message.type === "error" && LOGIN_REFUSALS.includes(message.reason ?? ""))
    return withoutLogin(state, message);
  // The lines that were sent before the answer to `info` are all refused, and will be sent again.
  if (mustLogIn(state)) return [];
  if (state.pendingLeaves) {
    // Until `leave` is answered, messages are about the place that was left.
    if (message.type === "status" && message.code === "menu") state.pendingLeaves--;
    return [];
  }
  const { screen } = state;
  const { goal, snapshot, analysis } = screen;
  switch (message.type) {
    case "info":
      if (goal.kind !== "watch") break;
      return goal.instance === message.instance ? request(state) : withoutGame(state);
    case "error":
      return refused(state, message, now);
    case "snapshot":
      // A game against the computer that a stop has cancelled is resumed, so its end is not shown.
      return message.level && isCutShort(message) ? [] : showSnapshot(state, message, now);
    case "peek":
      peeked(state, message, now);
      break;
    case "waiting":
      if (goal.kind !== "stranger") break;
      noteLastGame(state);
      state.screen = newScreen({ ...goal, key: message.key });
      break;
    case "games":
      screen.games = message;
      if (message.mine) forgetSeats(state, message.mine);
      break;
    case "who":
      screen.who = message;
      break;
    case "standings":
    case "history":
      screen.results = message;
      break;
    case "chat":
      screen.chat = [...screen.chat, ...chatLines([message], snapshot, screen.isMuted)].slice(
        -CHAT_LINES,
      );
      if (message.mark && message.mark === snapshot?.you) confirmSaid(screen);
      break;
    case "status":
      if (message.code === "challenge_ended") return leaveChallenge(state);
      noteStatus(state, message, now);
      break;
    case "hint":
      screen.asking = null;
      if (message.board !== snapshot?.board) break;
      screen.hint = message;
      screen.status = null;
      break;
    case "review":
      screen.asking = null;
      if (analysis) noteReview(analysis, message);
      break;
    case "analyze":
      if (analysis && screen.asking) analysis.candidates[screen.asking] = message.candidates ?? [];
      screen.asking = null;
      break;
    case "moves":
      if (analysis) noteRecord(analysis, message);
      // At the first screen, it is the server's reading of pasted moves.
      if (goal.kind === "home")
        return go(state, {
          kind: "analysis",
          variant: message.variant,
          digits: message.moves.join(""),
        });
  }
  return [];
}

/**
 * @param {State} state
 * @param {string} name
 */
function named(state, name) {
  // Only the host can rename an account.
  if (state.account && state.saved.account) state.account = state.saved.account.name = name;
  else state.name = name;
  if (state.dialog?.id !== "naming" || !state.dialog.isSaving) return;
  state.saved.name = name;
  state.dialog = null;
}

/**
 * The server has the player's line of chat, so it leaves the field. They may have typed on since.
 * @param {Screen} screen
 */
function confirmSaid(screen) {
  const { draft, said } = screen;
  if (said && draft.startsWith(said)) screen.draft = draft.slice(said.length);
  screen.said = null;
}

/**
 * @param {State} state
 * @param {{code: string, seconds?: number}} status
 * @param {number} now
 */
function noteStatus(state, { code, seconds = 0 }, now) {
  const { screen } = state;
  if (code in STATUSES || code in WARNINGS) screen.status = code;
  if (code in WARNINGS) state.alert = { text: WARNINGS[code] };
  if (code === "chat_kept") screen.isChatUnread = true;
  if (code === "chat_to_spectators") confirmSaid(screen);
  if (code === "newcomer") {
    state.note = NEWCOMER;
    screen.draft = "";
  }
  if (code === "left_room" && screen.snapshot && screen.goal.kind === "room") {
    leaveSeat(state);
    screen.goal = { ...screen.goal, key: null };
    screen.snapshot.key = null;
    screen.isSynced = false;
  }
  if (code === "stopping") state.stopsAt = now + seconds * 1000;
  // No snapshot follows a stopping server's last attempt to save the room.
  if (screen.snapshot?.saved && code === "not_saved") screen.snapshot.saved = false;
  if (screen.snapshot && code === "saved") screen.snapshot.saved = true;
}

/**
 * @param {State} state
 * @param {Peek} peek
 * @param {number} now
 */
function peeked(state, peek, now) {
  const [{ screen, saved }, key] = [state, peek.key ?? ""];
  if (peek.snapshot && screen.snapshot) return showMissedEnding(state, peek.snapshot, now);
  const before = saved.games.get(key);
  notePeek(saved, peek, now);
  const after = saved.games.get(key);
  if (key === screen.resigning && !isRunning(after)) saved.games.delete(key);
  // An account is told of its own games by the server.
  else if (
    peek.snapshot &&
    after &&
    !after.isAccounts &&
    awaitsYou(after) &&
    after.changedAt !== before?.changedAt
  )
    state.alert = { text: alertText(peek.snapshot, Boolean(after.isMuted)) };
  screen.preview = screen.peeks[key] = peek;
}

/**
 * @param {State} state
 * @param {Refusal} refusal
 * @param {number} now
 */
function refused(state, refusal, now) {
  const { screen, dialog } = state;
  const reason = refusal.reason ?? refusal.code;
  if (!refusal.reason) screen.pending = null;
  if (reason === "wrong_key") return withoutKey(state, now);
  if (reason === "no_such_game") return withoutGame(state);
  const { goal } = screen;
  const isAccounts =
    goal.kind === "history" || (goal.kind === "room" && (goal.isOwn || goal.opponent));
  if (isAccounts && !screen.snapshot && reason !== "nothing_to_adopt")
    return leaveChallenge(state, refusalText(refusal));
  // At the first screen, the lines that were sent behind a refused login need no note of their own.
  if (reason === "not_logged_in") return [];
  if ([...OVERTAKEN, ...NOT_ANALYSED].includes(reason)) screen.asking = null;
  if (OVERTAKEN.includes(reason)) return [];
  if (NOT_ANALYSED.includes(reason)) {
    screen.analysis = null;
    if (screen.goal.kind === "analysis") state.screen = newScreen(HOME);
  }
  if (dialog?.id === "naming" && dialog.isSaving) {
    state.dialog = { id: "naming", isSaving: false, error: refusalText(refusal) };
  } else if (reason === "name_taken") {
    state.note = `The name ${isolated(state.name)} is an account's now, so you play without it.`;
    state.name = state.saved.name = null;
  } else if (reason === "bad_peek") {
    screen.preview = { key: null, snapshot: null };
  } else if (reason === "declined") {
    screen.status = reason;
  } else if (reason !== "no_opponent") {
    // `no_opponent` needs no note, since the snapshot shows the absence and the open offer.
    state.note = refusalText(refusal);
  }
  // A refused line of chat stays in its field.
  screen.said = null;
  const isBadRoom = reason === "bad_room_name" || reason === "not_utf8";
  if (isBadRoom && !screen.snapshot) state.screen = newScreen(HOME);
  return [];
}
