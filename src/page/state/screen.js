// The state of one screen, and what follows from it.

import { newAnalysis } from "./analysis.js";

/** @import {GameLink, Goal, Screen, Snapshot} from "../types.js" */

/**
 * @param {Goal} goal
 * @returns {Screen}
 */
export function newScreen(goal) {
  return {
    goal,
    snapshot: null,
    receivedAt: 0,
    isSynced: false,
    pending: null,
    chat: [],
    isChatUnread: false,
    lastSaid: null,
    status: null,
    hint: null,
    analysis: goal.kind === "analysis" ? newAnalysis(goal) : null,
    asking: null,
    pasted: null,
    preview: null,
    games: null,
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
  return ["home", "invited", "transfer", "list", "analysis"].includes(goal.kind);
}

/**
 * The moves that a tap may make now.
 * @param {Screen} screen
 */
export function playable({ snapshot, isSynced, pending }) {
  return snapshot && isSynced && !pending && snapshot.turn === snapshot.you ? snapshot.legal : [];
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
