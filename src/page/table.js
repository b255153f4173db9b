// The screen of a game: the players, the board, the buttons and the chat.

import { byId, create, enable, setText, show } from "./dom.js";
import { drawReview, hintText, mistakeAt, positionAt, reviewTexts } from "./review.js";
import { isPlaying, playable } from "./state.js";
import { detail, headline, isOffered, place, playerName, variantOffer } from "./words.js";

/** @import {Board} from "./board.js" */
/** @import {Chat, Mark, Snapshot, State} from "./types.js" */

/** @type {Mark[]} */
const MARKS = ["X", "O"];
/** @type {Record<string, string>} */
const AGAIN = {
  room: "Wait in this room",
  invitation: "New invitation",
  public: "New opponent",
  computer: "Play again",
};

/** @type {Chat[]} */
let drawnChat = [];

/**
 * Returns what a screen reader is to say of it.
 * @param {State} state
 * @param {Snapshot} snapshot
 * @param {Board} board
 */
export function drawTable(state, snapshot, board) {
  const { review, step, hint, isMuted } = state;
  const { you, level, turn, moves } = snapshot;
  const texts = review
    ? reviewTexts(review, step, you)
    : [headline(state, snapshot), detail(state), hint ? hintText(hint, you) : ""];
  // A review hides the line under the headline, where the opponent's offer would be.
  if (review && isOffered(snapshot)) texts[1] = detail(state);
  for (const [index, id] of ["headline", "detail", "advice"].entries()) setText(id, texts[index]);
  if (review) drawReview(review, step, you);
  board.draw(review ? positionAt(review, step) : snapshot, {
    playable: playable(state),
    legal: snapshot.legal,
    line: review && step < review.moves.length ? [] : (snapshot.result?.line ?? []),
    advised: (review ? mistakeAt(review, step)?.instead : hint?.best) ?? [],
    isNumbered: Boolean(review ?? hint),
    pending: state.pending,
  });
  const score = scoreOf(state, snapshot);
  for (const mark of MARKS) {
    const isComputer = level && mark !== you;
    setText(`name-${mark}`, isComputer ? `Level ${level}` : playerName(snapshot, mark, isMuted));
    setText(`wins-${mark}`, `${score[mark]} won`);
    byId(`player-${mark}`).classList.toggle("on-turn", turn === mark);
  }
  setText("draws", `${score.draws} drawn`);
  drawClock(state);
  drawButtons(state, snapshot);
  drawChat(state, snapshot);
  const last = moves.at(-1);
  return [
    last && !review ? `Last move: ${place(last)}.` : "",
    `${texts[0]}.`,
    ...texts.slice(1),
  ].join(" ");
}

/**
 * @param {State} state
 * @param {Snapshot} snapshot
 */
function scoreOf({ goal }, { score, you }) {
  if (goal?.kind !== "computer" || !goal.score) return { ...score, X: score.x, O: score.o };
  const { you: won, computer: lost, draws } = goal.score;
  return you === "X" ? { X: won, O: lost, draws } : { X: lost, O: won, draws };
}

/** @param {State} state */
export function drawClock({ snapshot, receivedAt }) {
  const seconds = snapshot?.seconds_left ?? null;
  // From the time of day, since a phone stops timers while it shows another app.
  const elapsed = snapshot?.paused ? 0 : Math.floor((Date.now() - receivedAt) / 1000);
  const left = Math.max(0, (seconds ?? 0) - elapsed);
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  for (const mark of MARKS) {
    setText(`clock-${mark}`, seconds !== null && mark === snapshot?.turn ? time : "");
    byId(`clock-${mark}`).classList.toggle("low", left <= 30);
  }
}

/**
 * @param {State} state
 * @param {Snapshot} snapshot
 */
function drawButtons(state, snapshot) {
  const { review, isSynced, connection } = state;
  const { kind, you, level, result, may_rematch, next_level } = snapshot;
  const [inGame, afterGame] = [isPlaying(state), result && !review];
  const [offered, asked] = [isOffered(snapshot), snapshot.rematch_offer?.by === you];
  // A free seat in a room starts the next game by itself, once it is taken.
  const isStuck = you && !may_rematch && !snapshot.may_join;
  const variant = variantOffer(snapshot);
  show({
    hint: inGame && level,
    undo: inGame && level,
    claim: snapshot.may_claim,
    resign: inGame,
    agree: variant,
    sit: !you && snapshot.may_join,
    rematch: afterGame && may_rematch,
    decline: afterGame && offered,
    level: afterGame && next_level,
    again:
      (snapshot.away && you && snapshot.turn !== you) ||
      (afterGame && (isStuck || (kind === "public" && !offered))),
    review: afterGame && isSynced && result?.reason !== "cancelled",
    stepper: review,
    retry: review && you && (review.boards || review.mistakes.some((it) => it.mark === you)),
    done: review,
  });
  setText("agree", variant === "standard" ? "Play standard" : "Play ultimate");
  setText("rematch", offered ? "Accept" : asked ? "Asked…" : "Rematch");
  setText("level", `Level ${next_level}`);
  setText("again", you ? AGAIN[kind] : "Other games");
  byId("again").classList.toggle("primary", !may_rematch);
  for (const id of ["claim", "resign", "retry", "agree", "decline"]) enable(byId(id), isSynced);
  enable(byId("hint"), playable(state).length);
  enable(byId("undo"), isSynced && snapshot.may_undo);
  enable(byId("rematch"), level ? connection === "online" : isSynced && !asked);
}

/**
 * @param {State} state
 * @param {Snapshot} snapshot
 */
function drawChat({ chat, info, isMuted, isSynced }, snapshot) {
  const { level, you, connected, room, may_rematch } = snapshot;
  const hasAudience = !you || room || may_rematch || snapshot.phase === "playing";
  const say = info?.chat && hasAudience;
  show({ chat: !level, mute: !level, say, log: !isMuted && chat.length });
  const isUnread = chat.at(-1)?.mark === you && connected.length < 2;
  const toPlayer = isUnread ? "Your opponent will see that when they come." : "";
  const note = you ? toPlayer : "Only other spectators see what you say.";
  setText("chat-note", say ? note : "");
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
