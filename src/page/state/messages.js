// How each message from the server changes the state.

import { alertText } from "../headlines.js";
import { GAME_OVER, NEWCOMER, NOT_KEPT, refusalText, SEAT_LOST, STATUSES } from "../words.js";
import { noteRecord, noteReview } from "./analysis.js";
import { addRecent, awaitsYou, notePeek, remember, standingOf } from "./games.js";
import { go, HOME, request } from "./navigation.js";
import { isCutShort, isPlaying, newScreen } from "./screen.js";

/** @import {Chat, Message, Peek, Refusal, Screen, Snapshot, State} from "../types.js" */

const CHAT_LINES = 50;
/** The game has moved on since the question or the `no`, which the player has seen for themselves. */
const OVERTAKEN = ["moved_meanwhile", "ended_meanwhile", "no_hint", "not_a_command"];
/** The server has no use for the moves of the analysis board. */
const NOT_ANALYSED = ["bad_opening", "no_moves", "no_advice", "still_thinking"];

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
  if (message.type === "info") state.info = message;
  if (message.type === "name") named(state, message.name);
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
      if (!message.level || !isCutShort(message)) showSnapshot(state, message, now);
      break;
    case "peek":
      peeked(state, message, now);
      break;
    case "waiting":
      if (goal.kind === "stranger") state.screen = newScreen({ ...goal, key: message.key });
      if (snapshot?.game) state.screen.status = "alone_again";
      break;
    case "games":
      screen.games = message;
      break;
    case "chat":
      screen.chat = [...screen.chat, chatLine(message, snapshot)].slice(-CHAT_LINES);
      break;
    case "status":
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
  state.name = name;
  if (state.dialog?.id !== "naming" || !state.dialog.isSaving) return;
  state.saved.name = name;
  state.dialog = null;
}

/**
 * Whose line it is has to be noted now, since a rematch swaps the marks.
 * @param {Chat} chat
 * @param {Snapshot | null} snapshot
 */
function chatLine({ from, mark, text }, snapshot) {
  return { from, mark, text, isOwn: mark !== null && mark === snapshot?.you };
}

/**
 * @param {State} state
 * @param {{code: string, seconds?: number, percent?: number}} status
 * @param {number} now
 */
function noteStatus(state, { code, seconds = 0, percent = 0 }, now) {
  const { screen } = state;
  if (code in STATUSES) screen.status = code;
  if (code === "reviewing" && screen.analysis) screen.analysis.progress = percent;
  if (code === "chat_kept") screen.isChatUnread = true;
  if (code === "newcomer") state.note = NEWCOMER;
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
  const before = state.saved.games.get(peek.key ?? "");
  notePeek(state.saved, peek, now);
  const after = state.saved.games.get(peek.key ?? "");
  if (peek.snapshot && after && awaitsYou(after) && after.changedAt !== before?.changedAt)
    state.alert = { text: alertText(peek.snapshot, state.isMuted) };
  state.screen.preview = peek;
}

/**
 * @param {State} state
 * @param {Snapshot} snapshot
 * @param {number} now
 */
function showSnapshot(state, snapshot, now) {
  const { screen } = state;
  const last = screen.snapshot;
  const { room, you, game } = snapshot;
  const isNewGame = last?.game !== game;
  const hasMovedOn = isNewGame || last.board !== snapshot.board || last.phase !== snapshot.phase;
  if (isNewGame) screen.analysis = null;
  // An undo drops the search for a hint with no answer.
  if (hasMovedOn && screen.asking === "hint") screen.asking = null;
  if (hasMovedOn) addRecent(state.saved, snapshot, last === null, now);
  if (hasMovedOn) screen.pending = screen.hint = null;
  if ((hasMovedOn && game) || snapshot.rematch_offer) screen.status = null;
  if (snapshot.connected.length === 2) screen.isChatUnread = false;
  if (room && you && !snapshot.kept && !last) state.note = NOT_KEPT;
  if (needsAlert(screen, snapshot, hasMovedOn))
    state.alert = { text: alertText(snapshot, state.isMuted) };
  followGame(state, snapshot);
  screen.chat = snapshot.chat?.map((it) => chatLine(it, snapshot)) ?? screen.chat;
  screen.snapshot = snapshot;
  screen.receivedAt = now;
  screen.isSynced = true;
  remember(state.saved, screen.goal, snapshot, now);
}

/**
 * Whether another person has just started a game, moved, or offered a rematch.
 * @param {Screen} screen
 * @param {Snapshot} snapshot
 * @param {boolean} hasMovedOn
 */
function needsAlert({ goal, snapshot: last }, snapshot, hasMovedOn) {
  if (!snapshot.you || snapshot.level) return false;
  // A player who has just opened a room is looking at it already.
  if (!last && goal.kind !== "stranger") return false;
  switch (standingOf(snapshot)) {
    case "offered":
      return last !== null && standingOf(last) !== "offered";
    case "your_turn":
      return hasMovedOn;
    case "their_turn":
      return last?.game !== snapshot.game;
    default:
      return false;
  }
}

/**
 * Changes the goal to what the server has given, so that a new connection asks for the same.
 * @param {State} state
 * @param {Snapshot} snapshot
 */
function followGame(state, { room, key, game, variant, level, you, result }) {
  const { screen, saved } = state;
  const { goal } = screen;
  if (goal.kind === "computer" && level && you) {
    const next = { ...goal, variant, level, side: you };
    delete next.opening;
    // The server keeps nothing between games against the computer, so the page keeps the score.
    if (result && result.reason !== "cancelled" && !screen.snapshot?.result) {
      const winner = result.winner === you ? "you" : result.winner ? "computer" : "draws";
      next.score = { ...next.score, [winner]: next.score[winner] + 1 };
      if (winner === "you") saved.beaten = [...new Set([...saved.beaten, `${variant} ${level}`])];
    }
    screen.goal = next;
  } else if (goal.kind === "room") {
    screen.goal = { ...goal, room: room ?? goal.room, key };
  } else if (goal.kind === "stranger") {
    screen.goal = { ...goal, key };
  } else if (goal.kind === "watch") {
    screen.goal = { ...goal, game: game ?? goal.game };
  }
}

/**
 * @param {State} state
 * @param {Refusal} refusal
 * @param {number} now
 */
function refused(state, refusal, now) {
  const { screen, dialog } = state;
  const reason = refusal.reason ?? refusal.code;
  screen.pending = null;
  if (reason === "wrong_key") return withoutKey(state, now);
  if (reason === "no_such_game") return withoutGame(state);
  if ([...OVERTAKEN, ...NOT_ANALYSED].includes(reason)) screen.asking = null;
  if (OVERTAKEN.includes(reason)) return [];
  if (NOT_ANALYSED.includes(reason)) {
    screen.analysis = null;
    if (screen.goal.kind === "analysis") state.screen = newScreen(HOME);
  }
  if (dialog?.id === "naming" && dialog.isSaving) {
    state.dialog = { id: "naming", isSaving: false, error: refusal.text };
  } else if (reason === "bad_peek") {
    screen.preview = { key: null, snapshot: null };
  } else if (reason === "declined") {
    screen.status = reason;
  } else if (reason !== "no_opponent") {
    // `no_opponent` needs no note, since the snapshot shows the absence and the open offer.
    state.note = refusalText(refusal);
  }
  if (/^chat_|^nobody_to_hear/.test(reason) && screen.lastSaid)
    screen.lastSaid = { ...screen.lastSaid, isRefused: true };
  const isBadRoom = reason === "bad_room_name" || reason === "not_utf8";
  if (isBadRoom && !screen.snapshot) state.screen = newScreen(HOME);
  return [];
}

/**
 * The game that the player wanted to watch is over, so they get the list of the others.
 * @param {State} state
 */
function withoutGame(state) {
  state.screen = newScreen({ kind: "list" });
  state.note = GAME_OVER;
  return request(state);
}

/**
 * The seat is gone: the player was away for too long, or a restart has ended the room.
 * @param {State} state
 * @param {number} now
 */
function withoutKey(state, now) {
  const { screen } = state;
  const { goal, snapshot } = screen;
  if (goal.kind === "stranger" && snapshot) {
    if (isPlaying(screen)) state.note = SEAT_LOST.stranger;
    const result = snapshot.result ?? { winner: null, reason: "interrupted", by: null, line: [] };
    const closed = { turn: null, legal: [], may_rematch: false, rematch_offer: null };
    screen.snapshot = { ...snapshot, ...closed, phase: "over", result };
    screen.goal = { ...goal, key: null };
    screen.status = null;
    return [];
  }
  if (goal.kind === "stranger") state.screen = newScreen({ ...goal, key: null });
  if (goal.kind === "room") {
    const { room, isSecond, key } = goal;
    notePeek(state.saved, { key, snapshot: null }, now);
    // Only a player who was in the room a moment ago gets a new seat without being asked.
    state.screen = newScreen(
      snapshot ? { ...goal, key: null } : { kind: "invited", room, isSecond },
    );
    if (!snapshot) state.note = SEAT_LOST.link;
    else if (snapshot.moves.length) state.note = SEAT_LOST.room;
  }
  return request(state);
}
