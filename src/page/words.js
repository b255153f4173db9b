// The page's sentences. Those of the server tell the player what to type, which is no help here.

/** @import {Game, Goodbye, Mark, Refusal, State} from "./types.js" */

export const STRANGER_LOST = "The connection was lost, and a game with a stranger is not saved.";
export const NOT_SAVED = {
  room: "Your game could not be saved, or ended while you were away. You are back in the room.",
  computer: "Your game could not be saved, so this is a new one from the same position.",
};

const PLACES = ["top", "middle", "bottom"].flatMap((row) =>
  ["left", "middle", "right"].map((it) => (row === it ? "centre" : `${row} ${it}`)),
);

/** @type {Record<string, string>} */
const REFUSALS = {
  stale: "That move was not played, since the game had moved on.",
  bad_name: "A name is 1 to 16 letters, digits, dashes or underscores, with no spaces.",
  bad_room_name: "A room's name is 1 to 32 characters. Check the name or the link.",
  nothing_to_say: "There was nothing in that message to send.",
  no_such_game: "That game is over.",
  no_mistake: "You made no mistake to retry.",
  no_opponent: "Your opponent has left.",
  no_randomness: "No room could be made. Join one by a name of your own.",
  stopping: "The server is stopping. Try again in a moment.",
};

/** @type {Record<string, string>} */
const GOODBYES = {
  replaced: "This game was opened in another tab or on another device.",
  idle: "You were disconnected after a long time with nothing to do.",
  per_ip: "Too many players are connected from your network.",
  full: "The server is full.",
  stopping: "The server is stopping.",
  fault: "The server hit a fault.",
};

/** @type {Record<string, string>} */
const STATUSES = {
  away: "Your opponent seems to be away.",
  back: "Both players are connected again.",
  gone: "Your opponent has left.",
  alone_again: "Your last opponent has left.",
  hurry: "Time is running out.",
  thinking: "That costs you no time.",
  reviewing: "The computer is going through the game…",
  ultimate_proposed: "Your opponent would like to play ultimate.",
  rematch_asked: "You asked for a rematch.",
  rematch_declined: "You turned down the rematch.",
  declined: "Your opponent turned down the rematch.",
  offered_same: "Your opponent wants a rematch.",
  offered_standard: "Your opponent wants a rematch on one board.",
  offered_ultimate: "Your opponent wants a rematch in ultimate.",
  left_queue: "You seemed to be away, so you left the queue.",
  delayed: "Many games from your network were cancelled, so this takes longer.",
  between_games: "The players are between games.",
  seats_taken: "Both seats are taken, so you are watching.",
  seat_free: "A seat is free.",
  players_left: "The players have left.",
  stopping: "The server stops soon. Finish the game now.",
};

/** @param {Refusal} refusal */
export function refusalText({ code, reason = code, text }) {
  return REFUSALS[reason] ?? text;
}

/** @param {Goodbye} goodbye */
export function goodbyeText({ reason, text }) {
  return GOODBYES[reason] ?? text;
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
 * @param {Game} game
 * @param {Mark} mark
 * @param {boolean} isMuted
 */
export function playerName({ you, level, names }, mark, isMuted) {
  if (mark === you) return "You";
  if (level) return "The computer";
  // Isolated, so that a right-to-left name does not reorder the sentence around it.
  return isMuted ? `Player ${mark}` : `\u2068${names[mark]}\u2069`;
}

/**
 * Whose turn it is, or how the game ended.
 * @param {State} state
 * @param {Game} game
 */
export function headline({ isMuted }, game) {
  const { end, turn, you, level } = game;
  if (!end && turn === you) return "Your turn";
  if (!end)
    return level ? "The computer is thinking" : `${playerName(game, turn, isMuted)} to move`;
  if (end.winner) return `${playerName(game, end.winner, isMuted)} won`;
  return end.reason === "draw" ? "A draw" : `Game ${end.reason}`;
}

/**
 * The line under the headline.
 * @param {State} state
 */
export function detail({ game, status, isMuted, goal }) {
  const news = STATUSES[status?.code ?? ""];
  if (!game) return news ?? "";
  const { end, you, cutOff, legal } = game;
  if (!end && cutOff.length && status?.code !== "stopping") {
    const who = `${playerName(game, cutOff[0], isMuted)} lost the connection.`;
    return `${who} ${game.mayClaim ? "Wait, or claim the game." : "Their seat is held."}`;
  }
  if (news) return news;
  if (end?.by) {
    const what = { resigned: "resigned", timeout: "ran out of time", left: "left" }[end.reason];
    return `${playerName(game, end.by, isMuted)} ${what ?? "dropped out before it began"}.`;
  }
  if (end)
    return end.winner ? `Three ${game.variant === "ultimate" ? "boards " : ""}in a row.` : "";
  if (!you) return goal?.kind === "room" ? STATUSES.seats_taken : "You are watching.";
  if (game.variant === "standard" || game.turn !== you) return `You are ${you}.`;
  const boards = new Set(legal.map(boardOf));
  return boards.size > 1
    ? "Play in any marked board."
    : `Play in the ${place([...boards][0])} board.`;
}
