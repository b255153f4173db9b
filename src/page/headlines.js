// What the page says of a room: who is in it, whose turn it is, and what has happened.

import { isOffered, opponentOf, variantOffer } from "./state/screen.js";
import {
  CAUSES,
  folded,
  isolated,
  nameOf,
  OFFERED,
  ON_ITS_WAY,
  RESTARTED,
  STATUSES,
  whereToPlay,
} from "./words.js";

/** @import {Mark, ReadonlyState, Result, Screen, Snapshot} from "./types.js" */

/** @type {Mark[]} */
export const MARKS = ["X", "O"];
export const GAME_NAMES = { standard: "tic-tac-toe", ultimate: "ultimate tic-tac-toe" };
const REMATCH_CHANGES = { standard: " on one board", ultimate: " in ultimate" };
const TO_OWN_SEAT = "open the game where you began it, and choose Continue on another device.";
/**
 * The headline and the reason for each end that has no winner, unless a player caused it.
 * @type {Record<string, string[] | undefined>}
 */
const OTHER_ENDINGS = {
  draw: ["A draw", ""],
  cancelled: ["Game cancelled", "The server ended it."],
  restarted: ["Game interrupted", RESTARTED],
  missed: ["Game over", "It ended while you were not connected."],
};
/** The server makes up such names, and gives them to no other room. */
const INVITATION_NAME = /^([a-z]+-){5}\d+$/i;
/** What the page itself calls players. */
const OWN_LABELS = /^(you|the computer|level \d|player [xo])$/;

/**
 * Whether the room waits for an absent friend after the player has gone too.
 * @param {Snapshot} snapshot
 */
function isLasting({ kind, kept, saved }) {
  return kind === "invitation" && kept && saved !== false;
}

/**
 * For a player whose last line of chat found the opponent absent.
 * @param {Snapshot} snapshot
 */
export function unreadChatText(snapshot) {
  if (!isLasting(snapshot)) return "They may miss that, unless you stay until they come.";
  return `They will see that when they come${unlessRestart(snapshot)}.`;
}

/** @param {Snapshot} snapshot */
function unlessRestart({ saved }) {
  return saved ? "" : ", unless the server restarts";
}

/**
 * @param {Snapshot} snapshot
 * @param {Mark} mark
 * @param {boolean} isMuted
 */
export function playerName({ you, level, x, o, registered }, mark, isMuted) {
  if (mark === you) return "You";
  if (level) return "The computer";
  if (isMuted) return `Player ${mark}`;
  const [name, other] = mark === "X" ? [x, o] : [o, x];
  if (registered?.includes(mark)) return isolated(nameOf(name, true));
  const isAmbiguous = folded(name) === folded(other) || OWN_LABELS.test(folded(name));
  return isAmbiguous ? `Player ${mark} “${isolated(name)}”` : isolated(name);
}

/**
 * @param {Snapshot} snapshot
 * @param {boolean} isMuted
 */
function opponentName(snapshot, isMuted) {
  return playerName(snapshot, opponentOf(snapshot), isMuted);
}

/**
 * Whose turn it is, or how the game ended.
 * @param {Snapshot} snapshot
 * @param {boolean} isMuted
 */
export function headline(snapshot, isMuted) {
  const { result, turn, you } = snapshot;
  if (turn) return turn === you ? "Your turn" : `${playerName(snapshot, turn, isMuted)} to move`;
  if (result?.winner) return `${playerName(snapshot, result.winner, isMuted)} won`;
  return OTHER_ENDINGS[result?.reason ?? ""]?.[0] ?? "";
}

/**
 * The line under the board. Why a game ended comes first, whatever has happened since.
 * @param {ReadonlyState} state
 * @param {Snapshot} snapshot
 */
export function detail({ screen }, snapshot) {
  const { status, goal, isMuted, tapAnswer, pending, isSynced } = screen;
  const { you, turn, legal, result, connected } = snapshot;
  const name = (/** @type {Mark} */ mark) => playerName(snapshot, mark, isMuted);
  const news = STATUSES[status ?? ""] ?? (connected.length ? "" : "The players have left.");
  const absent = MARKS.find((mark) => !connected.includes(mark));
  if (result) {
    const isUnseated = you && snapshot.room && !snapshot.key;
    const since = isUnseated
      ? ["You have left your seat."]
      : sinceEnding(snapshot, result, absent, name);
    return [endingText(snapshot, result, name), news, ...since].filter(Boolean).join(" ");
  }
  if (pending && !isSynced) return ON_ITS_WAY;
  if (tapAnswer || news) return tapAnswer || news;
  if (variantOffer(snapshot)) return `Your opponent would like to play ${variantOffer(snapshot)}.`;
  if (absent && snapshot.seconds_held === null) {
    const yourMove = isLasting(snapshot) ? "They will see your move later." : "";
    const later = turn === you ? yourMove : "You can send them the link.";
    return `${name(absent)} is not here now. ${you ? later : ""}`.trim();
  }
  if (absent) {
    const next = snapshot.may_claim
      ? "Wait, or claim the game."
      : "Their clock shows how long they have.";
    return `${name(absent)} lost the connection. ${next}`;
  }
  if (!you)
    return goal.kind === "room"
      ? "Both seats are taken, so you are watching."
      : "You are watching.";
  if (snapshot.away && turn !== you) return "Your opponent seems to be away.";
  return snapshot.variant === "standard" || turn !== you ? `You are ${you}.` : whereToPlay(legal);
}

/**
 * @param {Snapshot} snapshot
 * @param {Result} result
 * @param {(mark: Mark) => string} name
 */
function endingText({ variant }, { by, reason, cause = "", winner }, name) {
  if (by) return `${name(by)} ${CAUSES[cause]}.`;
  if (winner) return `Three ${variant === "ultimate" ? "boards " : ""}in a row.`;
  return OTHER_ENDINGS[reason]?.[1] ?? "";
}

/**
 * What has happened since the game ended: a departure, and an offer of a rematch.
 * @param {Snapshot} snapshot
 * @param {Result} result
 * @param {Mark | undefined} absent
 * @param {(mark: Mark) => string} name
 */
function sinceEnding(snapshot, { by, cause }, absent, name) {
  const { you, variant, free, may_join, rematch_offer: offer } = snapshot;
  if (offer && isOffered(snapshot)) {
    const change = offer.variant === variant ? "" : REMATCH_CHANGES[offer.variant];
    return [`${OFFERED}${change}.`];
  }
  if (!you) return [];
  const isSaid = absent === by && (cause === "left" || cause === "absent");
  return [
    absent && !isSaid && `${name(absent)} ${free.includes(absent) ? "has left" : "is not here"}.`,
    offer && !free.length
      ? "You asked for a rematch."
      : may_join && "Anyone with the link can join.",
  ];
}

/**
 * How the game on the screen has ended, if the player may not have had time to read it.
 * @param {Screen} screen
 */
export function lastGameText({ snapshot, isSynced, isMuted }) {
  if (!snapshot?.game || snapshot.level) return "";
  const { result, may_rematch, you } = snapshot;
  if (!result) return isSynced || !you ? "" : "Your last game ended while you were not connected.";
  if (result.reason !== "cancelled" || may_rematch) return "";
  const name = (/** @type {Mark} */ mark) => playerName(snapshot, mark, isMuted);
  return `The last game was cancelled. ${endingText(snapshot, result, name)}`;
}

/**
 * The text of a notification.
 * @param {Snapshot} snapshot
 * @param {boolean} isMuted
 */
export function alertText(snapshot, isMuted) {
  const opponent = opponentName(snapshot, isMuted);
  if (isOffered(snapshot)) return `${opponent} wants a rematch.`;
  if (!snapshot.game) return `${opponent} is waiting for you.`;
  return snapshot.turn === snapshot.you
    ? `Your turn against ${opponent}.`
    : `Your game against ${opponent} has begun.`;
}

/**
 * For a player who is alone in a room, or a spectator between its games.
 * @param {Snapshot} snapshot
 */
export function waitingDetail(snapshot) {
  const { you, free, variant } = snapshot;
  if (!you) return "You will see the next game in this room.";
  const game = GAME_NAMES[variant];
  if (snapshot.challenge)
    return `The game of ${game} starts when they come. It is among your games.`;
  if (!free.length) return `They have a seat. The game of ${game} starts once they are back.`;
  const name = chosenName(snapshot, you);
  const invites = `You invite them to ${game}${name ? `, as ${isolated(name)}` : ""}.`;
  return isLasting(snapshot)
    ? `${invites} You move first if you are still here. The game is kept for 30 days${unlessRestart(snapshot)}.`
    : `${invites} You move first, when they open this link.`;
}

/**
 * The name of the player `mark`, unless the server has made it up. That means nothing to a friend.
 * @param {Snapshot} snapshot
 * @param {Mark | null} mark
 */
export function chosenName({ x, o }, mark) {
  const name = mark === "X" ? x : o;
  return /^guest\d+$/.test(name ?? "") ? null : name;
}

/**
 * The title, the text and the button for the room that an invitation leads to.
 * @param {Snapshot | null} snapshot
 * @param {string} room
 */
export function invitationTexts(snapshot, room) {
  const taken = MARKS.filter((mark) => snapshot && !snapshot.free.includes(mark));
  if (!snapshot || !taken.length) {
    const past = INVITATION_NAME.test(room) ? "If there was a game here, it has expired. " : "";
    return ["Nobody is in this room", `${past}You can wait here for a friend.`, "Play"];
  }
  const { kind, variant, connected, open_seat, turn } = snapshot;
  if (!open_seat) {
    const [first, second] = MARKS.map((mark) => playerName(snapshot, mark, false));
    const progress = snapshot.game ? ` ${headline(snapshot, false)}.` : "";
    const text = `${first} and ${second} play ${GAME_NAMES[variant]}.${progress} If one of them is you, ${TO_OWN_SEAT}`;
    return kind === "room" && !connected.length
      ? ["Both players are away", `${text} Play opens a new room with this name.`, "Play"]
      : ["Both seats are taken", text, "Watch"];
  }
  const host = open_seat === "X" ? "O" : "X";
  const title = `${chosenName(snapshot, host) ? playerName(snapshot, host, false) : "A friend"} invites you`;
  const alone = kind === "invitation" ? "and they can answer later" : "once they are back";
  const waiting = connected.length ? "They move first." : `You move first, ${alone}.`;
  const running = turn === host ? "It is their turn." : "It is your turn.";
  const sender =
    kind === "invitation" ? ` If you sent this link, do not play here: ${TO_OWN_SEAT}` : "";
  return [
    title,
    `The game is ${GAME_NAMES[variant]}. ${turn ? running : waiting}${sender}`,
    "Play",
  ];
}

/**
 * The title, the text and the button for the seat that a private link leads to.
 * @param {Snapshot | null} snapshot
 */
export function transferTexts(snapshot) {
  if (!snapshot?.you || !snapshot.room)
    return [
      "This link leads to no seat",
      "Its game has expired, or a part of the link is missing.",
      "",
    ];
  const opponent = opponentName(snapshot, false);
  const progress = snapshot.game
    ? `You play ${GAME_NAMES[snapshot.variant]} against ${opponent}. ${headline(snapshot, false)}.`
    : "It has not started yet.";
  return ["Continue your game here", progress, "Continue"];
}
