// The screen of a game: the players, the board, the buttons and the chat.

import { byId, create, enable, setText, show } from "./dom.js";
import { drawReview, hintText, mistakeAt, positionAt, reviewTexts } from "./review.js";
import { isPlaying, playable } from "./state.js";
import { detail, headline, place, playerName } from "./words.js";

/** @import {Board} from "./board.js" */
/** @import {Chat, Game, Mark, State} from "./types.js" */

/** @type {Mark[]} */
const MARKS = ["X", "O"];
/** @type {Record<string, string>} */
const AGAIN = {
  room: "Wait in this room",
  stranger: "New opponent",
  computer: "Play again",
  watch: "Other games",
};
const REMATCH = { open: "Rematch", asked: "Asked…", offered: "Accept", alone: "Wait for them" };

/** @type {Chat[]} */
let drawnChat = [];

/**
 * Returns what a screen reader is to say of it.
 * @param {State} state
 * @param {Game} game
 * @param {Board} board
 */
export function drawTable(state, game, board) {
  const { review, step, hint, isMuted } = state;
  const texts = review
    ? reviewTexts(review, step, game.you)
    : [headline(state, game), detail(state), hint ? hintText(hint, game.you) : ""];
  // A review hides the line under the headline, where the opponent's offer would be.
  if (review && game.rematch === "offered") texts[1] = detail(state);
  for (const [index, id] of ["headline", "detail", "advice"].entries()) setText(id, texts[index]);
  if (review) drawReview(review, step, game.you);
  board.draw(review ? positionAt(review, step) : game.position, {
    playable: playable(state),
    legal: game.end ? [] : game.legal,
    line: review && step < review.moves.length ? [] : (game.end?.line ?? []),
    advised: (review ? mistakeAt(review, step)?.instead : hint?.best) ?? [],
    isNumbered: Boolean(review ?? hint),
    pending: state.pending,
  });
  for (const mark of MARKS) {
    const wins = mark === "X" ? game.score.x : game.score.o;
    const isComputer = game.level && mark !== game.you;
    setText(`name-${mark}`, isComputer ? `Level ${game.level}` : playerName(game, mark, isMuted));
    setText(`wins-${mark}`, `${wins} won`);
    byId(`player-${mark}`).classList.toggle("on-turn", !game.end && game.turn === mark);
  }
  setText("draws", `${game.score.draws} drawn`);
  drawClock(game);
  drawButtons(state, game);
  drawChat(state, game);
  const last = game.position.moves.at(-1);
  return [
    last && !review ? `Last move: ${place(last)}.` : "",
    `${texts[0]}.`,
    ...texts.slice(1),
  ].join(" ");
}

/** @param {Game} game */
export function drawClock({ clock, turn, end }) {
  // From the time of day, since a phone stops timers while it shows another app.
  const elapsed = clock?.since ? Math.floor((Date.now() - clock.since) / 1000) : 0;
  const left = Math.max(0, (clock?.seconds ?? 0) - elapsed);
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  for (const mark of MARKS) {
    setText(`clock-${mark}`, clock && !end && mark === turn ? time : "");
    byId(`clock-${mark}`).classList.toggle("low", left <= 30);
  }
}

/**
 * @param {State} state
 * @param {Game} game
 */
function drawButtons(state, game) {
  const { goal, review, status, isSynced } = state;
  const { you, level, end, rematch, nextLevel } = game;
  const [inGame, afterGame] = [isPlaying(state), end && !review];
  const kind = goal?.kind ?? "";
  const isOver = end && (kind !== "room" || you || status?.code === "players_left");
  const isStranded = status?.code === "away" && kind === "stranger";
  show({
    hint: inGame && level,
    undo: inGame && level,
    claim: inGame && game.mayClaim,
    resign: inGame,
    agree: status?.code === "ultimate_proposed",
    sit: status?.code === "seat_free",
    rematch: afterGame && rematch,
    decline: afterGame && rematch === "offered",
    level: afterGame && nextLevel,
    again:
      isStranded ||
      (isOver && !review && (!rematch || (kind === "stranger" && rematch !== "offered"))),
    review: afterGame && isSynced && end?.reason !== "cancelled",
    stepper: review,
    retry: review && you && (review.boards || review.mistakes.some((it) => it.mark === you)),
    done: review,
  });
  setText("rematch", REMATCH[rematch ?? "open"]);
  setText("level", `Level ${nextLevel}`);
  setText("again", AGAIN[kind]);
  byId("again").classList.toggle("primary", !rematch);
  for (const id of ["claim", "resign", "retry"]) enable(byId(id), isSynced);
  enable(byId("hint"), playable(state).length);
  enable(byId("undo"), isSynced && game.mayUndo);
  enable(byId("rematch"), rematch !== "asked");
}

/**
 * @param {State} state
 * @param {Game} game
 */
function drawChat({ chat, info, isMuted, isSynced }, game) {
  show({ chat: !game.level, mute: !game.level, say: info?.chat, log: !isMuted && chat.length });
  setText("mute", isMuted ? "Unmute" : "Mute");
  enable(byId("send"), isSynced);
  if (chat === drawnChat) return;
  // Only new lines are added, or a screen reader would read them all again.
  const log = byId("log");
  const lines = [...log.children];
  for (const [index, line] of drawnChat.entries()) if (!chat.includes(line)) lines[index].remove();
  for (const { from, mark, text } of chat.filter((line) => !drawnChat.includes(line))) {
    const speaker = create("bdi", "speaker", mark ? from : `${from} (watching)`);
    log.append(create("p", "", speaker, " ", create("bdi", "", text)));
  }
  log.scrollTop = log.scrollHeight;
  drawnChat = chat;
}
