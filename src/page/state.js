// What the page knows, and how each message changes it. Nothing here needs a browser.

import { NOT_SAVED, refusalText, STRANGER_LOST } from "./words.js";

/** @import {Game, Goal, Message, Refusal, State, Status} from "./types.js" */

const CHAT_LINES = 50;
/** After these goodbyes, a later connection may well succeed. */
const TEMPORARY = ["stopping", "fault", "full", "per_ip", "not_reading"];

/**
 * The part of the state that starts afresh with each goal.
 * @param {Goal | null} goal
 */
export function freshStateFor(goal) {
  const seat = { goal, key: null, game: null, isSynced: false, pending: null, chat: [] };
  return { ...seat, invitedTo: null, games: null, status: null, hint: null, review: null };
}

/** @returns {State} */
export function initial() {
  const player = { name: null, isMuted: false, step: 0, note: "" };
  return { ...freshStateFor(null), ...player, connection: "connecting", goodbye: null, info: null };
}

/**
 * The commands that ask for `goal`.
 * @param {Goal | null} goal
 * @param {number[]} moves Where a game against the computer starts.
 */
export function request(goal, moves = []) {
  switch (goal?.kind) {
    case "room":
      return [...(goal.variant ? [`variant ${goal.variant}`] : []), `room ${goal.room}`];
    case "stranger":
      return [`play ${goal.variant}`];
    case "computer":
      return [
        `bot ${goal.variant} ${goal.level} ${goal.side}${moves.length ? ` from ${moves}` : ""}`,
      ];
    case "list":
      return ["games"];
    case "watch":
      return [`watch ${goal.game}`];
    default:
      return [];
  }
}

/**
 * The first lines on a new connection, which return the player to where they were.
 * @param {State} state
 */
export function opened(state) {
  const { name, isMuted, key } = state;
  const profile = ["info", ...(name ? [`name ${name}`] : []), ...(isMuted ? ["mute"] : [])];
  return [...profile, ...(key ? [`back ${key}`] : resumeWithoutKey(state))];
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
  });
  if (state.game) state.game.rematch = null;
  return !isFinal;
}

/** @param {State} state */
export function isPlaying({ game }) {
  return Boolean(game?.you && !game.end);
}

/**
 * The moves that a tap may make now.
 * @param {State} state
 */
export function playable({ game, isSynced, pending }) {
  return game && isSynced && !pending && !game.end && game.turn === game.you ? game.legal : [];
}

/**
 * The line for a tap on `move`. It names the position, so that it cannot be played in another.
 * @param {State} state
 * @param {number} move
 */
export function play(state, move) {
  if (!state.game || !playable(state).includes(move)) return [];
  state.pending = move;
  return [`@${state.game.number}.${state.game.position.moves.length} ${move}`];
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
  switch (message.type) {
    case "error":
      return refused(state, message);
    case "info":
      state.info = message;
      break;
    case "name":
      state.name = message.name;
      break;
    case "games":
      state.games = message;
      break;
    case "chat":
      state.chat = [...state.chat, message].slice(-CHAT_LINES);
      break;
    case "waiting":
      if (state.goal?.kind === "room" && message.room) state.goal.room = message.room;
      if (state.game) state.status = { code: "alone_again" };
      Object.assign(state, { key: message.key, game: null, review: null });
      break;
    case "start":
      started(state, message);
      break;
    case "status":
      changedStatus(state, message);
      break;
    default:
      if (state.game) changedGame(state, state.game, message, now);
  }
  return [];
}

/**
 * @param {State} state
 * @param {Message & {type: "start"}} start
 */
function started(state, { game: number, variant, you, level, x, o, score, key, cut_off }) {
  const position = { board: "", moves: [] };
  state.game = {
    ...{ number, variant, you, level, score, names: { X: x, O: o }, cutOff: cut_off },
    ...{ position, turn: "X", legal: [], clock: null, end: null, rematch: null, nextLevel: null },
    ...{ counts: false, mayUndo: false, mayClaim: false },
  };
  Object.assign(state, { key, isSynced: true, review: null });
  if (level && you) state.goal = { kind: "computer", variant, level, side: you };
  if (state.goal?.kind === "watch") state.goal.game = number;
}

/**
 * @param {State} state
 * @param {Game} game
 * @param {Message} message
 * @param {number} now
 */
function changedGame(state, game, message, now) {
  if ("seconds_left" in message) {
    const since = "paused" in message && message.paused ? null : now;
    game.clock = message.seconds_left === null ? null : { seconds: message.seconds_left, since };
  }
  if (message.type === "state" || message.type === "end" || message.type === "recap") {
    game.position = { board: message.board, boards: message.boards, moves: message.moves };
    Object.assign(state, { isSynced: true, pending: null, hint: null });
    // A wish for ultimate is told before the start, and stands until the first move.
    const isUnplayed = message.type === "state" && !message.moves.length;
    if (!isUnplayed || state.status?.code !== "ultimate_proposed") state.status = null;
  }
  switch (message.type) {
    case "state": {
      const { turn, legal, counts, may_undo: mayUndo } = message;
      Object.assign(game, { turn, legal, counts, mayUndo });
      break;
    }
    case "update":
      game.names = { X: message.x, O: message.o };
      break;
    case "end":
    case "recap": {
      const { game: number, score, winner, reason, by, line } = message;
      Object.assign(game, { number, score, clock: null, end: { winner, reason, by, line } });
      break;
    }
    case "rematch_offer":
      game.rematch = "offered";
      state.status = { code: `offered_${message.variant ?? "same"}` };
      break;
    case "hint":
      if (message.board === game.position.board)
        Object.assign(state, { hint: message, status: null });
      break;
    case "review": {
      if (message.game !== game.number) break;
      const first = message.mistakes.find((it) => it.mark === game.you) ?? message.mistakes[0];
      Object.assign(state, { review: message, step: first?.number ?? message.moves.length });
      if (state.status?.code === "reviewing") state.status = null;
    }
  }
}

/**
 * @param {State} state
 * @param {Status} status
 */
function changedStatus(state, status) {
  const { game, goal } = state;
  const { code, mark, level } = status;
  // The player who stays waits in the room, though there is no more to watch.
  if (code === "players_left" && state.status?.code === "seat_free") return;
  state.status = status;
  if (!game) return;
  if (code === "cut_off" && mark) game.cutOff.push(mark);
  if (code === "back")
    Object.assign(game, { cutOff: game.cutOff.filter((it) => it !== mark), mayClaim: false });
  if (code === "claim_open") game.mayClaim = true;
  if (code === "gone") game.rematch = goal?.kind === "room" ? "alone" : null;
  if (code === "rematch_asked") game.rematch = "asked";
  if (code === "rematch_open" || code === "rematch_declined") {
    Object.assign(game, { rematch: "open", nextLevel: level ?? null });
  }
}

/**
 * @param {State} state
 * @param {Refusal} refusal
 */
function refused(state, refusal) {
  const reason = refusal.reason ?? refusal.code;
  state.pending = null;
  if (reason === "wrong_key" || reason === "too_many_wrong_keys") return resumeWithoutKey(state);
  if (reason === "declined" && state.game) {
    state.game.rematch = null;
    state.status = { code: reason };
    return [];
  }
  state.note = refusalText(refusal);
  if (reason !== "no_such_game") return [];
  Object.assign(state, freshStateFor({ kind: "list" }));
  return request(state.goal);
}

/**
 * The nearest that a new connection can come to where the player was.
 * @param {State} state
 */
function resumeWithoutKey(state) {
  const { goal, game } = state;
  state.key = null;
  if (!game || goal?.kind === "watch") return request(goal);
  if (!game.you && goal?.kind === "room") {
    // `room` could give a spectator the seat of a player who is also reconnecting.
    Object.assign(state, freshStateFor(null), { invitedTo: goal.room });
    return [];
  }
  // A game that was cancelled by nobody was cut short by the server stopping.
  if (game.end && (game.end.reason !== "cancelled" || game.end.by)) return [];
  if (goal?.kind === "stranger") {
    game.end = { winner: null, reason: "interrupted", by: null, line: [] };
    state.note = STRANGER_LOST;
    return [];
  }
  if (game.position.moves.length)
    state.note = NOT_SAVED[goal?.kind === "room" ? "room" : "computer"];
  state.game = null;
  return request(goal, game.position.moves);
}
