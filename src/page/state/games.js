// The games that this browser keeps: its seats in rooms, its unfinished games against the computer,
// and its recent games.

import { markOf } from "../advice.js";
import { folded, nameOf } from "../words.js";
import { gameId } from "./analysis.js";
import { finishedGame, isOffered, opponentOf } from "./screen.js";

/** @import {Peek, Saved, SavedGame, Snapshot, Standing, State, Summary} from "../types.js" */

const MAX_GAMES = 100;
const MAX_RECENT = 50;

/**
 * @param {Snapshot} snapshot
 * @returns {Standing}
 */
export function standingOf(snapshot) {
  const { you, turn, result, connected } = snapshot;
  if (turn) return turn === you ? "your_turn" : "their_turn";
  if (!result) return connected.includes(opponentOf(snapshot)) ? "awaited" : "waiting";
  if (isOffered(snapshot)) return "offered";
  if (result.winner) return result.winner === you ? "won" : "lost";
  return result.reason === "draw" ? "drawn" : "cancelled";
}

/**
 * Whether a person waits for the player.
 * @param {{kind?: string, standing: Standing}} game
 */
export function awaitsYou({ kind, standing }) {
  return (
    kind !== "computer" && ["your_turn", "offered", "awaited", "challenged"].includes(standing)
  );
}

/**
 * Whether removing the game would leave a person waiting for a move.
 * @param {SavedGame | undefined} game
 */
export function isRunning(game) {
  return game?.kind !== "computer" && Boolean(game?.standing.endsWith("_turn"));
}

/**
 * The saved seat of the room in `snapshot`, which by default is the one on the screen.
 * @param {State} state
 */
export function seatOf({ screen, saved }, snapshot = screen.snapshot) {
  const game = saved.games.get(snapshot?.key ?? "");
  return game?.kind === "computer" ? undefined : game;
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
 * Like `sortedGames`, without the seats that the server lists for the account.
 * @param {Pick<State, "saved" | "account">} state
 */
export function listedGames({ saved, account }) {
  return sortedGames(saved).filter(
    ([, it]) => !account || it.kind === "computer" || !it.isAccounts,
  );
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
 * @param {State} state
 * @param {Snapshot} snapshot
 * @param {number} now
 */
export function remember({ screen: { goal }, saved: { games }, name, tab }, snapshot, now) {
  const { kind, room, key, moves, board, phase } = snapshot;
  if (goal.kind === "room" && room && key && (kind === "room" || kind === "invitation")) {
    const last = games.get(key);
    const seat = { kind, room, isSecond: goal.isSecond, tabName: name, isSpare: false };
    // The server lists an open challenge, whose room may go at any time.
    if (!snapshot.challenge)
      games.set(key, { ...last, ...summaryOf(snapshot, last, now), ...seat });
  } else if (goal.kind === "computer") {
    const { id, level, side, score, given } = goal;
    const summary = summaryOf(snapshot, games.get(id), now);
    games.delete(id);
    // A position that is retried several times is kept once.
    for (const [other, it] of given ? games : []) {
      const isSame = it.kind === "computer" && it.given && it.level === level && it.side === side;
      if (isSame && it.board === board) games.delete(other);
    }
    const hasMoved = moves.length > given + Number(markOf(given + 1) !== side);
    if (phase === "playing" && hasMoved)
      games.set(id, { ...summary, kind: "computer", level, side, moves, score, given, tab });
  }
  // Expired games go first, and then those that have been left alone for longest.
  const priority = (/** @type {SavedGame} */ game) =>
    game.standing === "expired" ? 0 : game.changedAt;
  const byPriority = [...games].sort(([, a], [, b]) => priority(b) - priority(a));
  for (const [id] of byPriority.slice(MAX_GAMES)) games.delete(id);
}

/**
 * Saves what the player has chosen and written in the chat of the room on the screen.
 * @param {State} state
 */
export function rememberChat(state) {
  const { isMuted, draft, isSynced } = state.screen;
  if (isSynced) Object.assign(seatOf(state) ?? {}, { isMuted, draft });
}

/**
 * Hides or shows the opponent's name in the finished games of the room on the screen.
 * @param {State} state
 */
export function muteRecent({ screen: { snapshot, isMuted }, saved }) {
  for (const [id, game] of saved.recent)
    if (snapshot?.key && id.includes(seatTag(snapshot.key))) game.isMuted = isMuted;
}

/**
 * Enough of a key to tell seats apart, and too little to take one.
 * @param {string} key
 */
function seatTag(key) {
  return `&${key.slice(0, 5)}-`;
}

/**
 * Adds the player's own finished game to the recent ones, unless it is there.
 * @param {State} state
 * @param {Snapshot} snapshot
 * @param {boolean} isReturn The game was over when the player came.
 * @param {number} now
 */
export function addRecent({ screen: { isMuted }, saved }, snapshot, isReturn, now) {
  const [game, { you, level, key, result }] = [finishedGame(snapshot), snapshot];
  if (!game || !you) return;
  const id = gameId(game) + (key ? seatTag(key) + snapshot.game : `&${now.toString(36)}`);
  // Earlier releases saved a game under its moves alone.
  if (saved.recent.has(id) || (isReturn && saved.recent.has(gameId(game)))) return;
  // An offer of a rematch would hide the result.
  const summary = summaryOf({ ...snapshot, rematch_offer: null }, undefined, now);
  saved.recent.set(id, { ...summary, you, level, result, isMuted });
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
 * @param {State} state
 */
export function leaveSeat(state) {
  const [seat, key] = [seatOf(state), state.screen.snapshot?.key];
  if (seat?.kind === "room") state.saved.games.delete(key ?? "");
  else if (seat) seat.isSpare = !seat.isSent;
}

/**
 * The key of an invitation to `variant` that was made and never sent, if there is one.
 * @param {Saved} saved
 * @param {string} variant
 */
export function spareInvitation({ games }, variant) {
  const isSpare = (/** @type {SavedGame} */ it) =>
    it.kind === "invitation" && it.isSpare && it.standing === "waiting" && it.variant === variant;
  return [...games].find(([, game]) => isSpare(game))?.[0];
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
  const { you, x, o, variant, board, level, registered } = snapshot;
  const standing = standingOf(snapshot);
  const changedAt = last?.board === board && last.standing === standing ? last.changedAt : now;
  const opponent = level
    ? null
    : nameOf(you === "X" ? o : x, registered?.includes(opponentOf(snapshot)));
  const summary = { changedAt, standing, variant, board, opponent };
  return you && registered?.includes(you) ? { ...summary, isAccounts: true } : summary;
}
