// The games that this browser keeps: its seats in rooms, its unfinished games against the computer,
// and its recent games.

import { folded } from "../words.js";
import { gameId } from "./analysis.js";
import { finishedGame, isOffered } from "./screen.js";

/** @import {Goal, Peek, Saved, SavedGame, Snapshot, Standing, Summary} from "../types.js" */

const MAX_GAMES = 100;
const MAX_RECENT = 50;

/**
 * @param {Snapshot} snapshot
 * @returns {Standing}
 */
export function standingOf(snapshot) {
  const { you, turn, result } = snapshot;
  if (turn) return turn === you ? "your_turn" : "their_turn";
  if (!result) return "waiting";
  if (isOffered(snapshot)) return "offered";
  if (result.winner) return result.winner === you ? "won" : "lost";
  return result.reason === "draw" ? "drawn" : "cancelled";
}

/**
 * Whether a person waits for the player.
 * @param {SavedGame} game
 */
export function awaitsYou({ kind, standing }) {
  return kind !== "computer" && (standing === "your_turn" || standing === "offered");
}

/**
 * The games with their ids: the most urgent first, and among equals the latest.
 * @param {Saved} saved
 */
export function sortedGames({ games }) {
  const rank = (/** @type {SavedGame} */ game) =>
    awaitsYou(game) ? 0 : game.kind === "computer" ? 1 : game.standing === "expired" ? 3 : 2;
  return [...games].sort(([, a], [, b]) => rank(a) - rank(b) || b.changedAt - a.changedAt);
}

/**
 * The key to this browser's seat in the room that `name` stands for.
 * @param {Saved} saved
 * @param {string} name
 * @param {boolean} isSecond
 */
export function keyTo(saved, name, isSecond) {
  // Like the server, this ignores letter case, and in a made-up name punctuation too.
  const bare = (/** @type {string} */ text) => folded(text).replace(/[^a-z\d]/g, "");
  const found = sortedGames(saved).find(([, game]) => {
    if (game.kind === "computer" || game.standing === "expired") return false;
    const spelling = game.kind === "invitation" ? bare : folded;
    return game.isSecond === isSecond && spelling(game.room) === spelling(name);
  });
  return found?.[0] ?? null;
}

/**
 * Brings the saved copy of the game on the screen up to date.
 * @param {Saved} saved
 * @param {Goal} goal
 * @param {Snapshot} snapshot
 * @param {number} now
 */
export function remember({ games }, goal, snapshot, now) {
  const { kind, room, key, moves, phase } = snapshot;
  if (goal.kind === "room" && room && key && (kind === "room" || kind === "invitation")) {
    const summary = summaryOf(snapshot, games.get(key), now);
    games.set(key, { ...summary, kind, room, isSecond: goal.isSecond });
  } else if (goal.kind === "computer") {
    const { id, level, side, score } = goal;
    const summary = summaryOf(snapshot, games.get(id), now);
    const hasMoved = moves.length > (side === "X" ? 0 : 1);
    if (phase !== "playing" || !hasMoved) games.delete(id);
    else games.set(id, { ...summary, kind: "computer", level, side, moves, score });
  }
  // Expired games go first, and then those that have been left alone for longest.
  const priority = (/** @type {SavedGame} */ game) =>
    game.standing === "expired" ? 0 : game.changedAt;
  const byPriority = [...games].sort(([, a], [, b]) => priority(b) - priority(a));
  for (const [id] of byPriority.slice(MAX_GAMES)) games.delete(id);
}

/**
 * Adds the player's own finished game to the recent ones.
 * @param {Saved} saved
 * @param {Snapshot} snapshot
 * @param {boolean} isReturn The game was over when the player came, so it may be there already.
 * @param {number} now
 */
export function addRecent(saved, snapshot, isReturn, now) {
  const [game, { you, level }] = [finishedGame(snapshot), snapshot];
  if (!game || !you || (isReturn && saved.recent.has(gameId(game)))) return;
  // An offer of a rematch would hide the result.
  const summary = summaryOf({ ...snapshot, rematch_offer: null }, undefined, now);
  saved.recent.set(gameId(game), { ...summary, you, level });
  for (const [id] of recentGames(saved).slice(MAX_RECENT)) saved.recent.delete(id);
}

/**
 * The finished games with their ids, the latest first.
 * @param {Saved} saved
 */
export function recentGames({ recent }) {
  return [...recent].sort(([, a], [, b]) => b.changedAt - a.changedAt);
}

/**
 * Leaving a named room gives up the seat in it. An invitation keeps its seats.
 * @param {Saved} saved
 * @param {Snapshot | null} snapshot The room that the player has left.
 */
export function forgetGivenUpSeat({ games }, snapshot) {
  if (snapshot?.kind === "room") games.delete(snapshot.key ?? "");
}

/**
 * Notes what the server has said of a seat. The key of an expired one is kept and asked about
 * again, since a host may start the server without its store by mistake.
 * @param {Saved} saved
 * @param {Peek} peek
 * @param {number} now
 */
export function notePeek({ games }, { key, snapshot }, now) {
  const game = games.get(key ?? "");
  if (!key || !game) return;
  if (snapshot) games.set(key, { ...game, ...summaryOf(snapshot, game, now) });
  else games.set(key, { ...game, standing: "expired" });
}

/**
 * @param {Snapshot} snapshot
 * @param {Summary | undefined} last
 * @param {number} now
 * @returns {Summary}
 */
function summaryOf(snapshot, last, now) {
  const { you, x, o, variant, board, level } = snapshot;
  const standing = standingOf(snapshot);
  const changedAt = last?.board === board && last.standing === standing ? last.changedAt : now;
  return { changedAt, standing, variant, board, opponent: level ? null : you === "X" ? o : x };
}
