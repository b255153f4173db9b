// The page's sentences. Those of the server tell the player what to type, which is no help here.

/** @import {Goodbye, Mark, Refusal, Result, Snapshot, State} from "./types.js" */

export const NOT_KEPT = "The server keeps no more rooms, so this one ends once nobody is in it.";
export const NOT_SAVED = "The server cannot save this game just now. You can play on.";
export const SERVER_STOPPING = "The server is stopping.";
export const GAME_OVER = "That game is over.";
export const SEAT_LOST = {
  room: "Your game is no longer on the server. You are back in the room.",
  stranger: "The connection was lost for too long, so this game is over.",
};

const PLACES = ["top", "middle", "bottom"].flatMap((row) =>
  ["left", "middle", "right"].map((it) => (row === it ? "centre" : `${row} ${it}`)),
);

/** @type {Record<string, string>} */
const REFUSALS = {
  stale: "That move was not played, since the game had moved on.",
  nothing_to_say: "There was nothing in that message to send.",
  no_mistake: "You made no mistake to retry.",
  stopping: "The server is stopping. Try again in a moment.",
};

/** @type {Record<string, string>} */
const GOODBYES = {
  replaced: "This game was opened in another tab or on another device.",
  idle: "You were disconnected after a long time with nothing to do.",
  per_ip: "Too many players are connected from your network.",
  full: "The server is full.",
  stopping: SERVER_STOPPING,
  fault: "The server hit a fault.",
};

/**
 * What has just happened, which is no part of a snapshot.
 * @type {Record<string, string>}
 */
export const STATUSES = {
  alone_again: "Your last opponent has left.",
  hurry: "Time is running out.",
  thinking: "That costs you no time.",
  reviewing: "The computer is going through the game…",
  rematch_declined: "You turned down the rematch.",
  declined: "Your opponent turned down the rematch.",
  left_queue: "You seemed to be away, so you left the queue.",
  delayed: "Many games from your network were cancelled, so this takes longer.",
  rooms_loading: "The server is being upgraded. One moment…",
};

const GAMES = { standard: "on one board", ultimate: "in ultimate" };

/** @param {Refusal} refusal */
export function refusalText({ code, reason = code, text }) {
  return REFUSALS[reason] ?? text;
}

/**
 * @param {Goodbye} goodbye
 * @param {Snapshot | null} snapshot
 */
export function goodbyeText({ reason, text }, snapshot) {
  const cause = GOODBYES[reason] ?? text;
  if (reason !== "stopping" || !snapshot?.you || !snapshot.room) return cause;
  if (snapshot.saved) return `${cause} Your game is saved.`;
  return `${cause} ${snapshot.saved === null ? "This room ends with it." : "Your latest moves may be lost."}`;
}

/**
 * How long the game has, while the server is stopping.
 * @param {State} state
 * @param {number} now
 */
export function countdownText({ stopsAt, snapshot }, now) {
  if (!stopsAt || snapshot?.phase !== "playing") return "";
  // The page resumes a game against the computer by itself.
  if (snapshot.level) return "Your game will go on when it is back.";
  const seconds = Math.max(1, Math.ceil((stopsAt - now) / 1000));
  return `This game has ${seconds} ${seconds === 1 ? "second" : "seconds"} to finish.`;
}

/**
 * The small board of a move in ultimate: 5 for 53.
 * @param {number} move
 */
export function boardOf(move) {
  return Math.floor(move / 10);
}

/**
 * Where a move such as 5 or 53 is.
 * @param {number} move
 */
export function place(move) {
  const cell = PLACES[(move % 10) - 1];
  return move < 10 ? cell : `${PLACES[boardOf(move) - 1]} board, ${cell}`;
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

/**
 * @param {Snapshot} snapshot
 * @param {Mark} mark
 * @param {boolean} isMuted
 */
export function playerName({ you, level, x, o }, mark, isMuted) {
  if (mark === you) return "You";
  if (level) return "The computer";
  // Isolated, so that a right-to-left name does not reorder the sentence around it.
  return isMuted ? `Player ${mark}` : `\u2068${mark === "X" ? x : o}\u2069`;
}

/**
 * Whose turn it is, or how the game ended.
 * @param {State} state
 * @param {Snapshot} snapshot
 */
export function headline({ isMuted }, snapshot) {
  const { result, turn, you, level } = snapshot;
  if (turn && turn === you) return "Your turn";
  if (turn)
    return level ? "The computer is thinking" : `${playerName(snapshot, turn, isMuted)} to move`;
  if (result?.winner) return `${playerName(snapshot, result.winner, isMuted)} won`;
  return result?.reason === "draw" ? "A draw" : `Game ${result?.reason}`;
}

/** @param {Snapshot} snapshot */
export function waitingDetail({ you, kind, kept, free }) {
  if (!you) return "You will see the next game in this room.";
  if (!free.length) return "They have a seat. The game starts when they are back.";
  return kind === "invitation" && kept
    ? "They can start without you. To play on, open the link in this browser within 30 days."
    : "The game starts when they open this link.";
}

/**
 * How the game ended, and whether the opponent is still there for another.
 * @param {Snapshot} snapshot
 * @param {Result} result
 * @param {Mark | undefined} absent
 * @param {(mark: Mark) => string} name
 */
function resultDetail(snapshot, result, absent, name) {
  const { you, variant, free, may_join, may_rematch, rematch_offer: offer } = snapshot;
  const what = { resigned: "resigned", timeout: "ran out of time", left: "left" }[result.reason];
  const line = `Three ${variant === "ultimate" ? "boards " : ""}in a row.`;
  const dropout = result.by && `${name(result.by)} ${what ?? "dropped out before it began"}.`;
  const how = you && offer ? "You asked for a rematch." : (dropout ?? (result.winner && line));
  const saysWhoLeft = absent === result.by && (what === "left" || !what) && !offer;
  const gone = absent && !saysWhoLeft && (free.includes(absent) ? "has left" : "is not here");
  const next = you && may_join && !may_rematch && "Anyone with the link can join.";
  return [how, gone && `${name(absent)} ${gone}.`, next].filter(Boolean).join(" ");
}

/**
 * The line under the headline.
 * @param {State} state
 */
export function detail({ snapshot, status, isMuted, goal }) {
  if (status || !snapshot?.game) return STATUSES[status ?? ""] ?? "";
  const { you, kind, turn, legal, result, connected, rematch_offer: offer } = snapshot;
  const name = (/** @type {Mark} */ mark) => playerName(snapshot, mark, isMuted);
  const absent = /** @type {Mark[]} */ (["X", "O"]).find((mark) => !connected.includes(mark));
  if (!connected.length) return "The players have left.";
  if (isOffered(snapshot) && offer) {
    const change = offer.variant === snapshot.variant ? "" : ` ${GAMES[offer.variant]}`;
    return `Your opponent wants a rematch${change}.`;
  }
  if (result) return resultDetail(snapshot, result, absent, name);
  if (variantOffer(snapshot)) return `Your opponent would like to play ${variantOffer(snapshot)}.`;
  if (absent && kind === "invitation") {
    const later = turn === you ? "They will see your move later." : "You can come back later.";
    return `${name(absent)} is not here now. ${you ? later : ""}`.trim();
  }
  if (absent) {
    const next = snapshot.may_claim ? "Wait, or claim the game." : "Their seat is held.";
    return `${name(absent)} lost the connection. ${next}`;
  }
  if (!you)
    return goal?.kind === "room"
      ? "Both seats are taken, so you are watching."
      : "You are watching.";
  if (snapshot.away && turn !== you) return "Your opponent seems to be away.";
  if (snapshot.variant === "standard" || turn !== you) return `You are ${you}.`;
  const boards = new Set(legal.map(boardOf));
  return boards.size > 1
    ? "Play in any marked board."
    : `Play in the ${place([...boards][0])} board.`;
}
