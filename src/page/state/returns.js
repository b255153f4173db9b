// What the player is shown when they come back, and their seat or their game has gone meanwhile.

import { GAME_OVER, RESTARTED, SEAT_LOST } from "../words.js";
import { leaveChallenge } from "./account.js";
import { notePeek } from "./games.js";
import { request } from "./navigation.js";
import { newScreen } from "./screen.js";
import { showSnapshot } from "./snapshots.js";

/** @import {Mark, Snapshot, State} from "../types.js" */

/**
 * The server does not know the key. Returns the lines to send.
 * @param {State} state
 * @param {number} now
 */
export function withoutKey(state, now) {
  const { goal, snapshot } = state.screen;
  if (goal.kind !== "stranger" && goal.kind !== "room") return [];
  notePeek(state.saved, { key: goal.key, snapshot: null }, now);
  if (goal.kind === "room" && snapshot?.challenge) return leaveChallenge(state);
  const wasWaiting = goal.kind === "stranger" ? !snapshot : snapshot && !snapshot.game;
  if (wasWaiting) {
    state.screen = newScreen({ ...goal, key: null });
  } else if (goal.kind === "stranger") {
    state.screen.goal = { ...goal, key: null };
    closeGame(state);
  } else {
    state.note = snapshot && hasRestarted(state) ? RESTARTED : SEAT_LOST;
    state.screen = newScreen({ kind: "invited", room: goal.room, isSecond: goal.isSecond });
  }
  return request(state);
}

/**
 * The game to watch is not running. Returns the lines to send.
 * @param {State} state
 */
export function withoutGame(state) {
  if (state.screen.snapshot && !hasRestarted(state)) {
    closeGame(state);
  } else {
    state.screen = newScreen({ kind: "list" });
    state.note = GAME_OVER;
  }
  return request(state);
}

/**
 * Shows how the public game on the screen has ended, as `peek game` has told.
 * @param {State} state
 * @param {Snapshot} ended
 * @param {number} now
 */
export function showMissedEnding(state, ended, now) {
  const { goal, snapshot } = state.screen;
  if (snapshot?.game !== ended.game || hasRestarted(state)) return;
  // Who was connected at the end says nothing about now.
  const connected = /** @type {Mark[]} */ (["X", "O"]);
  showSnapshot(state, { ...ended, you: snapshot.you, key: snapshot.key, connected, free: [] }, now);
  Object.assign(state.screen, { goal, isSynced: false });
}

/**
 * Takes away all that could be done in a public game. Its result may not be known yet.
 * @param {State} state
 */
function closeGame(state) {
  const { screen } = state;
  if (!screen.snapshot) return;
  const reason = hasRestarted(state) ? "restarted" : "missed";
  screen.snapshot = {
    ...screen.snapshot,
    phase: "over",
    result: screen.snapshot.result ?? { winner: null, reason, by: null, line: [] },
    turn: null,
    legal: [],
    seconds_held: null,
    away: false,
    may_rematch: false,
    rematch_offer: null,
  };
  screen.status = screen.pending = null;
}

/** @param {State} state */
function hasRestarted({ screen, info }) {
  return screen.instance !== info?.instance;
}
