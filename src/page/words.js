// The page's sentences. Those of the server tell the player what to type, which is no help here.

/** @import {Goodbye, Refusal, Snapshot, Standing, State} from "./types.js" */

export const NOT_KEPT = "The server keeps no more rooms, so this one ends once nobody is in it.";
export const NOT_SAVED = "The server cannot save this game just now. You can play on.";
export const SERVER_STOPPING = "The server is stopping.";
export const NOT_CONNECTED = "You are not connected. Try again soon.";
export const GAME_OVER = "That game is over.";
export const OFFERED = "Your opponent wants a rematch";
export const NEWCOMER = "Someone has joined, and takes the absent player's seat.";
export const TOO_MANY_MOVES = "That is too long for the moves of a game.";
export const SEAT_LOST = {
  room: "Your seat is no longer on the server. You are back in the room.",
  link: "Your seat in this room has expired, or someone else has taken it.",
  stranger: "The connection was lost for too long, so this game is over.",
};

const PLACES = ["top", "middle", "bottom"].flatMap((row) =>
  ["left", "middle", "right"].map((it) => (row === it ? "centre" : `${row} ${it}`)),
);

/** @type {Record<string, string>} */
const REFUSALS = {
  stale: "That move was not played, since the game had moved on.",
  nothing_to_say: "There was nothing in that message to send.",
  nobody_to_hear: "Nobody is here to read that.",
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
  rematch_declined: "You turned down the rematch.",
  declined: "Your opponent turned down the rematch.",
  left_queue: "You seemed to be away, so you left the queue.",
  delayed: "Many games from your network were cancelled, so this takes longer.",
};

/** @type {Record<Standing, string>} */
export const STANDINGS = {
  your_turn: "Your turn",
  offered: "Wants a rematch",
  their_turn: "Their turn",
  waiting: "Not started",
  won: "You won",
  lost: "You lost",
  drawn: "A draw",
  cancelled: "Cancelled",
  expired: "Expired",
};

/**
 * Isolates a name, so that a right-to-left one does not reorder the sentence around it.
 * @param {string | null} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * The form in which names are compared, which ignores letter case.
 * @param {string | null} name
 */
export function folded(name) {
  return name?.normalize("NFKC").toLowerCase() ?? "";
}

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
export function countdownText({ stopsAt, screen: { snapshot } }, now) {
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
