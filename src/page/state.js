// What the page knows, and how each message changes it. Nothing here needs a browser.

import { GAME_OVER, NOT_KEPT, refusalText, SEAT_LOST, STATUSES } from "./words.js";

/** @import {Goal, Message, Refusal, Snapshot, State} from "./types.js" */

const CHAT_LINES = 50;
/** After these goodbyes, a later connection may well succeed. */
const TEMPORARY = ["stopping", "fault", "full", "per_ip", "not_reading"];

/**
 * The part of the state that starts afresh with each goal.
 * @param {Goal | null} goal
 */
export function freshStateFor(goal) {
  const seat = { goal, key: null, snapshot: null, isSynced: false, pending: null, chat: [] };
  return { ...seat, invitedTo: null, games: null, status: null, hint: null, review: null };
}

/** @returns {State} */
export function initial() {
  const player = { name: null, isMuted: false, step: 0, note: "", receivedAt: 0, pendingLeaves: 0 };
  const server = { goodbye: null, stopsAt: null, info: null };
  return { ...freshStateFor(null), ...player, ...server, connection: "connecting" };
}

/**
 * The commands that ask for the goal, as near as they can to where the player was.
 * @param {State} state
 */
export function request({ goal, key, snapshot }) {
  if (key) return [`back ${key}`];
  // A game that was cancelled by nobody was cut short by the server stopping.
  const result = snapshot?.result;
  if (snapshot?.you && result && (result.reason !== "cancelled" || result.by)) return [];
  switch (goal?.kind) {
    case "room":
      if (snapshot && !snapshot.you) return [`watch ${goal.room}`];
      return [...(goal.variant ? [`variant ${goal.variant}`] : []), `room ${goal.room}`];
    case "stranger":
      return [`play ${goal.variant}`];
    case "computer": {
      const from = snapshot?.moves.length ? ` from ${snapshot.moves}` : "";
      return [`bot ${goal.variant} ${goal.level} ${goal.side}${from}`];
    }
    case "list":
      return ["games"];
    case "watch":
      return [`watch ${goal.game}`];
    default:
      return [];
  }
}

/**
 * Sets a new goal, and returns the lines that leave the old one and ask for it.
 * @param {State} state
 * @param {Goal | null} goal
 * @param {string | null} key
 */
export function go(state, goal, key = null) {
  Object.assign(state, freshStateFor(goal), { key, pendingLeaves: state.pendingLeaves + 1 });
  return ["leave", ...request(state)];
}

/**
 * The first lines on a new connection, which return the player to where they were.
 * @param {State} state
 */
export function opened(state) {
  state.pendingLeaves = 0;
  const first = ["info", ...(state.isMuted ? ["mute"] : [])];
  const name = state.name ? [`name ${state.name}`] : [];
  // Only the answer to `info` shows whether a number still means the same game.
  if (state.goal?.kind === "watch") return [...first, ...name];
  // A key brings back the seat's name, which the player may have changed since.
  return [...first, ...(state.key ? [...request(state), ...name] : [...name, ...request(state)])];
}

/**
 * Returns whether to connect again.
 * @param {State} state
 */
export function closed(state) {
  const isFinal = state.goodbye && !TEMPORARY.includes(state.goodbye.reason);
  Object.assign(state, {
    connection: isFinal ? "closed" : "offline",
    isSynced: false,
    pending: null,
    stopsAt: null,
  });
  return !isFinal;
}

/** @param {State} state */
export function isPlaying({ snapshot }) {
  return Boolean(snapshot?.you && snapshot.phase === "playing");
}

/**
 * The moves that a tap may make now.
 * @param {State} state
 */
export function playable({ snapshot, isSynced, pending }) {
  return snapshot && isSynced && !pending && snapshot.turn === snapshot.you ? snapshot.legal : [];
}

/**
 * The line for a tap on `move`. It names the position, so that it cannot be played in another.
 * @param {State} state
 * @param {number} move
 */
export function play(state, move) {
  if (!state.snapshot || !playable(state).includes(move)) return [];
  state.pending = move;
  return [`@${state.snapshot.game}.${state.snapshot.moves.length} ${move}`];
}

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
  Object.assign(state, { connection: "online", goodbye: null });
  if (message.type === "info") state.info = message;
  if (message.type === "name") state.name = message.name;
  if (state.pendingLeaves) {
    // Until `leave` is answered, messages are about the place that was left.
    if (message.type === "status" && message.code === "menu") state.pendingLeaves--;
    return [];
  }
  switch (message.type) {
    case "info":
      if (state.goal?.kind !== "watch") break;
      return state.goal.instance === message.instance ? request(state) : withoutGame(state);
    case "error":
      return refused(state, message);
    case "snapshot":
      show(state, message, now);
      break;
    case "waiting":
      if (state.snapshot?.game) state.status = "alone_again";
      if (!message.room) Object.assign(state, { key: message.key, snapshot: null, chat: [] });
      break;
    case "games":
      state.games = message;
      break;
    case "chat":
      state.chat = [...state.chat, message].slice(-CHAT_LINES);
      break;
    case "status":
      noteStatus(state, message, now);
      break;
    case "hint":
      if (message.board === state.snapshot?.board)
        Object.assign(state, { hint: message, status: null });
      break;
    case "review": {
      if (message.game !== state.snapshot?.game) break;
      const { mistakes, moves } = message;
      const first = mistakes.find((it) => it.mark === state.snapshot?.you) ?? mistakes[0];
      Object.assign(state, { review: message, step: first?.number ?? moves.length, status: null });
    }
  }
  return [];
}

/**
 * @param {State} state
 * @param {{code: string, seconds?: number}} status
 * @param {number} now
 */
function noteStatus(state, { code, seconds = 0 }, now) {
  if (code in STATUSES) state.status = code;
  if (code === "stopping") state.stopsAt = now + seconds * 1000;
  // No snapshot follows a stopping server's last attempt to save the room.
  if (state.snapshot?.saved && code === "not_saved") state.snapshot.saved = false;
  if (state.snapshot && code === "saved") state.snapshot.saved = true;
}

/**
 * @param {State} state
 * @param {Snapshot} snapshot
 * @param {number} now
 */
function show(state, snapshot, now) {
  const { goal, snapshot: last } = state;
  const { room, you, level, variant, game, result } = snapshot;
  if (last?.game !== game) state.review = null;
  if (last?.game !== game || last.board !== snapshot.board || last.phase !== snapshot.phase) {
    Object.assign(state, { pending: null, hint: null });
    if (game) state.status = null;
  }
  if (snapshot.rematch_offer || state.status === "rooms_loading") state.status = null;
  if (room && you && !snapshot.kept && !last) state.note = NOT_KEPT;
  if (goal?.kind === "room" && room) goal.room = room;
  if (goal?.kind === "watch" && game) goal.game = game;
  if (level && you) {
    // The server keeps nothing between games against the computer, so the page keeps the score.
    const isSame = goal?.kind === "computer" && goal.level === level;
    const score = (isSame && goal.score) || { you: 0, computer: 0, draws: 0 };
    if (result && result.reason !== "cancelled" && !last?.result)
      score[result.winner === you ? "you" : result.winner ? "computer" : "draws"]++;
    state.goal = { kind: "computer", variant, level, side: you, score };
  }
  const chat = snapshot.chat ?? state.chat;
  Object.assign(state, { snapshot, key: snapshot.key, chat, receivedAt: now, isSynced: true });
}

/**
 * @param {State} state
 * @param {Refusal} refusal
 */
function refused(state, refusal) {
  const reason = refusal.reason ?? refusal.code;
  state.pending = null;
  if (reason === "wrong_key") return withoutKey(state);
  if (reason === "no_such_game") return withoutGame(state);
  if (reason === "declined") state.status = reason;
  // The snapshot shows that the opponent is absent, and that the offer stands.
  else if (reason !== "no_opponent") state.note = refusalText(refusal);
  return [];
}

/**
 * The game that the player wanted to watch is over, so they get the list of the others.
 * @param {State} state
 */
function withoutGame(state) {
  Object.assign(state, freshStateFor({ kind: "list" }), { note: GAME_OVER });
  return request(state);
}

/**
 * The seat is gone: the player was away for too long, or a restart has ended the room.
 * @param {State} state
 */
function withoutKey(state) {
  const { goal, snapshot } = state;
  state.key = null;
  if (state.status === "rooms_loading") state.status = null;
  if (goal?.kind === "stranger" && snapshot) {
    if (isPlaying(state)) state.note = SEAT_LOST.stranger;
    const result = snapshot.result ?? { winner: null, reason: "interrupted", by: null, line: [] };
    const over = { phase: "over", turn: null, legal: [], may_rematch: false, rematch_offer: null };
    Object.assign(snapshot, over, { result });
    return [];
  }
  if (snapshot?.moves.length) state.note = SEAT_LOST.room;
  Object.assign(state, { snapshot: null, review: null });
  return request(state);
}
