// How a snapshot changes the state.

import { alertText, lastGameText } from "../headlines.js";
import { NOT_KEPT, REFUSALS } from "../words.js";
import { addRecent, remember, seatOf, standingOf } from "./games.js";
import { chatLines, moveLine, newScreen, opponentOf } from "./screen.js";

/** @import {Screen, Snapshot, State} from "../types.js" */

/**
 * Returns the lines to send in answer.
 * @param {State} state
 * @param {Snapshot} snapshot
 * @param {number} now
 */
export function showSnapshot(state, snapshot, now) {
  if (state.screen.snapshot?.game !== snapshot.game) noteLastGame(state);
  if (isNewStranger(state.screen, snapshot)) state.screen = newScreen(state.screen.goal);
  const { screen } = state;
  const last = screen.snapshot;
  const { room, you, game, result } = snapshot;
  const isNewGame = last?.game !== game;
  const hasMovedOn =
    isNewGame || last.board !== snapshot.board || last.result?.reason !== result?.reason;
  const lines = followPending(state, snapshot, hasMovedOn);
  if (isNewGame) screen.analysis = null;
  // An undo drops the search for a hint with no answer.
  if (hasMovedOn && screen.asking === "hint") screen.asking = null;
  if (hasMovedOn) screen.hint = null;
  if (hasMovedOn || snapshot.rematch_offer) screen.status = null;
  if (room && you && !snapshot.kept && !last) state.note = NOT_KEPT;
  followChat(state, snapshot);
  if (needsAlert(screen, snapshot, hasMovedOn))
    state.alert = { text: alertText(snapshot, screen.isMuted) };
  followGame(state, snapshot);
  screen.snapshot = snapshot;
  screen.instance = state.info?.instance ?? "";
  screen.receivedAt = now;
  screen.isSynced = true;
  screen.tapAnswer = "";
  remember(state, snapshot, now);
  if (hasMovedOn) addRecent(state, snapshot, !last, now);
  return lines;
}

/**
 * Before the game on the screen is replaced, puts its ending in a note, unless the player has had
 * time to read that.
 * @param {State} state
 */
export function noteLastGame(state) {
  state.note = lastGameText(state.screen) || state.note;
}

/**
 * Whether the server has paired the player anew, after a game that was cancelled.
 * @param {Screen} screen
 * @param {Snapshot} snapshot
 */
function isNewStranger({ snapshot: last, isSynced }, { kind, game, score }) {
  if (kind !== "public" || !last || last.game === game) return false;
  // A rematch has a score, and a change of variant shows no result.
  return !(score.x + score.o + score.draws) && Boolean(last.result || !isSynced);
}

/**
 * A move that a lost connection has left unconfirmed is sent again, if it is still to be made.
 * @param {State} state
 * @param {Snapshot} snapshot
 * @param {boolean} hasMovedOn
 */
function followPending(state, snapshot, hasMovedOn) {
  const { screen } = state;
  const { snapshot: last, pending, isSynced } = screen;
  if (!pending || (isSynced && !hasMovedOn)) return [];
  // A game against the computer is resumed under a new number.
  const isSameGame = snapshot.level || last?.game === snapshot.game;
  if (!isSynced && isSameGame && snapshot.turn && last?.board === snapshot.board)
    return [moveLine(snapshot, pending)];
  if (!isSynced && !snapshot.moves.includes(pending)) state.note = REFUSALS.stale;
  screen.pending = null;
  return [];
}

/**
 * @param {State} state
 * @param {Snapshot} snapshot
 */
function followChat(state, snapshot) {
  const { screen } = state;
  const [last, seat] = [screen.snapshot, seatOf(state, snapshot)];
  if (!last && seat) {
    screen.isMuted = Boolean(seat.isMuted);
    screen.draft = seat.draft ?? "";
  }
  // What was being written to an opponent who has left is not for the next.
  if (last && !last.free.length && snapshot.free.includes(opponentOf(snapshot))) screen.draft = "";
  if (snapshot.connected.length === 2) screen.isChatUnread = false;
  if (snapshot.chat) screen.chat = chatLines(snapshot.chat, snapshot, screen.isMuted);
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
function followGame({ screen, saved }, { room, key, game, variant, level, you, moves, result }) {
  const { goal } = screen;
  if (goal.kind === "computer" && level && you) {
    const next = { ...goal, variant, level, side: you, given: Math.min(goal.given, moves.length) };
    delete next.opening;
    // The server keeps nothing between games against the computer, so the page keeps the score.
    if (result && result.reason !== "cancelled" && !screen.snapshot?.result) {
      const winner = result.winner === you ? "you" : result.winner ? "computer" : "draws";
      next.score = { ...next.score, [winner]: next.score[winner] + 1 };
      if (winner === "you" && !next.given)
        saved.beaten = [...new Set([...saved.beaten, `${variant} ${level}`])];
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
