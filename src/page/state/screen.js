// The state of one screen, and what follows from it.

import { newAnalysis } from "./analysis.js";

/** @import {Chat, GameLink, Goal, Mark, Screen, Snapshot} from "../types.js" */

/**
 * @param {Goal} goal
 * @returns {Screen}
 */
export function newScreen(goal) {
  return {
    goal,
    snapshot: null,
    receivedAt: 0,
    instance: "",
    isSynced: false,
    pending: null,
    isUnanswered: false,
    tapAnswer: "",
    chat: [],
    isMuted: false,
    isChatUnread: false,
    draft: "",
    said: null,
    status: null,
    hint: null,
    analysis: goal.kind === "analysis" ? newAnalysis(goal, goal.players ?? {}) : null,
    asking: null,
    pasted: null,
    preview: null,
    peeks: {},
    resigning: null,
    isReused: false,
    games: null,
    who: null,
    results: null,
    showsAllGames: false,
  };
}

/** @param {Screen} screen */
export function isPlaying({ snapshot }) {
  return Boolean(snapshot?.you && snapshot.phase === "playing");
}

/**
 * Whether the connection is at the server's menu, and so neither plays, waits nor watches.
 * @param {Screen} screen
 */
export function isAtMenu({ goal }) {
  return !["room", "stranger", "computer", "watch"].includes(goal.kind);
}

/**
 * The moves that a tap may make now.
 * @param {Screen} screen
 */
export function playable({ snapshot, isSynced, pending }) {
  return snapshot && isSynced && !pending && snapshot.turn === snapshot.you ? snapshot.legal : [];
}

/**
 * The line names the position, so that it cannot be played in another.
 * @param {Snapshot} snapshot
 * @param {number} move
 */
export function moveLine({ game, moves }, move) {
  return `@${game}.${moves.length} ${move}`;
}

/**
 * @param {Pick<Snapshot, "you">} game
 * @returns {Mark}
 */
export function opponentOf({ you }) {
  return you === "X" ? "O" : "X";
}

/**
 * The lines of `chat` to show. Whose each is has to be noted now, since a rematch swaps the marks.
 * @param {Chat[]} chat
 * @param {Snapshot | null} snapshot
 * @param {boolean} isMuted
 */
export function chatLines(chat, snapshot, isMuted) {
  const lines = chat.map((it) => ({ ...it, isOwn: it.mark !== null && it.mark === snapshot?.you }));
  return lines.filter((it) => it.isOwn || !isMuted);
}

/**
 * The game of `snapshot`, if it has been won, lost or drawn.
 * @param {Snapshot | null} snapshot
 * @returns {GameLink | null}
 */
export function finishedGame(snapshot) {
  if (!snapshot?.result || snapshot.result.reason === "cancelled" || !snapshot.moves.length)
    return null;
  return { variant: snapshot.variant, digits: snapshot.moves.join("") };
}

/**
 * Whether the game was cancelled by neither player, as when the server stops.
 * @param {Snapshot} snapshot
 */
export function isCutShort({ result }) {
  return result?.reason === "cancelled" && !result.by;
}

/**
 * Whether the opponent has asked for a rematch.
 * @param {Snapshot} snapshot
 */
export function isOffered({ you, rematch_offer }) {
  return Boolean(you && rematch_offer && rematch_offer.by !== you);
}

/**
 * The variant that the opponent would like in place of a game that has no move yet.
 * @param {Snapshot} snapshot
 */
export function variantOffer({ you, phase, moves, variant_offer: offer }) {
  const isOpen = you && phase === "playing" && !moves.length;
  return isOpen && offer && offer.by !== you ? offer.variant : null;
}
