// The page's sentences. Those of the server tell the player what to type, which is no help here.

/** @import {Goodbye, OwnGame, Refusal, Snapshot, Standing, State} from "./types.js" */

export const NOT_KEPT = "The server keeps no more rooms, so this one ends once nobody is in it.";
export const NOT_SAVED = "The server cannot save this game just now. You can play on.";
export const SERVER_STOPPING = "The server is stopping.";
export const NOT_CONNECTED = "You are not connected. Try again soon.";
export const GAME_OVER = "That game is over.";
export const OFFERED = "Your opponent wants a rematch";
export const NEWCOMER = "Someone has joined, and takes the absent player's seat.";
export const TOO_MANY_MOVES = "That is too long for the moves of a game.";
export const NO_MOVES = "Paste a game's moves or its link first.";
export const NO_ROOM_NAME = "Type a room's name first. Spaces alone are not one.";
export const NOT_YOUR_TURN = "It is not your turn.";
export const ON_ITS_WAY = "Your move is on its way.";
export const TAP_UNSENT = "The connection was lost, so your last tap may not have counted.";
export const CHAT_UNSENT = "The connection was lost, so your message may not have been sent.";
export const RESTARTED = "The server has been restarted, and no longer has this game.";
export const SEAT_LOST = "Your seat in this room has expired, or someone else has taken it.";
export const CHALLENGE_ENDED = "That challenge is off.";
export const KEY_UNKNOWN = "Your account's key no longer works here";
export const NO_LOGIN_LINK = "That is not a login link or a key.";
export const WRONG_LINK = "That link's key is wrong, or has been replaced.";

const PLACES = ["top", "middle", "bottom"].flatMap((row) =>
  ["left", "middle", "right"].map((it) => (row === it ? "centre" : `${row} ${it}`)),
);

/** @type {Record<string, string>} */
export const REFUSALS = {
  stale: "That move was not played, since the game had moved on.",
  nothing_to_say: "There was nothing in that message to send.",
  nobody_to_hear: "Nobody is here to read that.",
  stopping: "The server is stopping. Try again in a moment.",
  name_taken: "An account has that name, or one like it. If it is yours, open its private link.",
  no_such_account: "That account has been deleted.",
  already_challenged: "You have challenged them already.",
  too_many_challenges: "You have too many challenges open. Take one back first.",
  blocked: "They take no challenges from you.",
  nothing_to_resume: "That game has gone.",
  nothing_to_decline: CHALLENGE_ENDED,
  not_logged_in: "That needs an account.",
  game_under_way: "Finish this game first.",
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
  thinking: "That costs you no time.",
  rematch_declined: "You turned down the rematch.",
  declined: "Your opponent turned down the rematch.",
  left_queue: "You seemed to be away, so you left the queue.",
  delayed: "Many games from your network were cancelled, so this takes longer.",
};

/**
 * The statuses that the player must not miss, even behind a dialog.
 * @type {Record<string, string>}
 */
export const WARNINGS = {
  hurry: "Time is running out.",
  move_soon: "Your opponent is waiting. Move now, or the game may be cancelled.",
};

/**
 * What a player has done to drop out of a game.
 * @type {Record<string, string>}
 */
export const CAUSES = {
  resigned: "resigned",
  timeout: "ran out of time",
  left: "left",
  absent: "did not come back in time",
  away: "made no first move",
};

/** @type {Record<Standing, string>} */
export const STANDINGS = {
  your_turn: "Your turn",
  offered: "Wants a rematch",
  awaited: "Waits for you",
  their_turn: "Their turn",
  waiting: "Not started",
  won: "You won",
  lost: "You lost",
  drawn: "A draw",
  cancelled: "Cancelled",
  expired: "Expired",
  challenged: "Accept",
  sent: "Challenged",
  declined: "Declined",
};

/**
 * Isolates a name, so that a right-to-left one does not reorder the sentence around it.
 * @param {string | null} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * A name as it is shown, with a star if it is an account's.
 * @param {string | null} name
 * @param {boolean | undefined} isRegistered
 */
export function nameOf(name, isRegistered) {
  return isRegistered ? `${name}*` : name;
}

/** @param {number} count */
export function newMessages(count) {
  return `${count} new ${count === 1 ? "message" : "messages"}`;
}

/** @param {number | string} time */
export function dayText(time) {
  return new Date(time).toLocaleDateString("en-GB", { day: "numeric", month: "short" });
}

/** @param {OwnGame} game */
export function newsText({ status, opponent, registered }) {
  const who = isolated(nameOf(opponent, registered));
  if (status === "your_turn") return `Your turn against ${who}.`;
  if (status === "declined") return `${who} has declined your challenge.`;
  return `${who} ${status === "challenged" ? "challenges you" : "is waiting for you"}.`;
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

/** @param {number[]} legal In ultimate. */
export function whereToPlay(legal) {
  const boards = new Set(legal.map(boardOf));
  return boards.size > 1
    ? "Play in any marked board."
    : `Play in the ${place([...boards][0])} board.`;
}

/**
 * Why `move` is not one of the `legal` ones.
 * @param {number} move
 * @param {number[]} legal
 */
export function illegalText(move, legal) {
  if (!legal.length) return "";
  const isInOpenBoard = legal.some((it) => boardOf(it) === boardOf(move));
  return isInOpenBoard ? "That cell is taken." : `Not that board. ${whereToPlay(legal)}`;
}
