// The screen of a game: the players, the board, the buttons and the chat.

import { hintText } from "../advice.js";
import { byId, create, enable, setNews, setText, setValue, show } from "../dom.js";
import { detail, headline, MARKS, playerName, unreadChatText } from "../headlines.js";
import { finishedGame, isOffered, isPlaying, playable, variantOffer } from "../state/screen.js";
import { nameOf, place } from "../words.js";

/** @import {Board} from "./board.js" */
/** @import {ChatLine, Mark, ReadonlyState, Screen, Snapshot} from "../types.js" */

/** @type {Record<string, string>} */
const AGAIN = {
  room: "Wait here",
  invitation: "New invitation",
  public: "New opponent",
  computer: "Play again",
};

/** @type {ChatLine[]} */
let drawnChat = [];

/**
 * Returns what a screen reader is to say of it.
 * @param {ReadonlyState} state
 * @param {Snapshot} snapshot
 * @param {Board} board
 */
export function drawTable(state, snapshot, board) {
  const { screen } = state;
  const { hint, pending, isSynced, isMuted } = screen;
  const { you, level, turn, moves } = snapshot;
  const isThinking = level && turn && turn !== you && isSynced;
  const title = isThinking ? "The computer is thinking" : headline(snapshot, isMuted);
  const awaitsHint = screen.asking === "hint";
  const advice = hint ? hintText(hint, snapshot) : "";
  const texts = [
    title,
    detail(state, snapshot),
    awaitsHint ? "The computer is looking for a move…" : advice,
  ];
  setNews(texts);
  show({ progress: awaitsHint });
  board.draw(snapshot, {
    playable: playable(screen),
    legal: snapshot.legal,
    line: snapshot.result?.line ?? [],
    advised: hint && hint.best.length < snapshot.legal.length ? hint.best : [],
    isNumbered: Boolean(hint),
    labels: new Map(),
    pending,
  });
  const score = scoreOf(screen, snapshot);
  for (const mark of MARKS) {
    const isComputer = level && mark !== you;
    setText(`name-${mark}`, isComputer ? `Level ${level}` : playerName(snapshot, mark, isMuted));
    setText(`wins-${mark}`, `${score[mark]} won`);
    byId(`player-${mark}`).classList.toggle("on-turn", turn === mark);
  }
  setText("draws", `${score.draws} drawn`);
  show({ chat: !level && state.info?.chat });
  drawClock(screen);
  drawButtons(state, snapshot);
  drawChat(state, snapshot);
  const last = moves.at(-1);
  return [last ? `Last move: ${place(last)}.` : "", `${texts[0]}.`, ...texts.slice(1)].join(" ");
}

/**
 * @param {Screen} screen
 * @param {Snapshot} snapshot
 */
function scoreOf({ goal }, { score, you }) {
  if (goal.kind !== "computer") return { ...score, X: score.x, O: score.o };
  const { you: won, computer: lost, draws } = goal.score;
  return you === "X" ? { X: won, O: lost, draws } : { X: lost, O: won, draws };
}

/** @param {Screen} screen */
export function drawClock({ snapshot, receivedAt }) {
  // From the time of day, since a phone stops timers while it shows another app.
  const elapsed = snapshot?.paused ? 0 : Math.floor((Date.now() - receivedAt) / 1000);
  for (const mark of MARKS) {
    const toMove = mark === snapshot?.turn ? snapshot.seconds_left : null;
    const toReturn = snapshot?.connected.includes(mark) ? null : snapshot?.seconds_held;
    const left = Math.max(0, Math.min(toMove ?? Infinity, toReturn ?? Infinity) - elapsed);
    const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    setText(`clock-${mark}`, left < Infinity ? time : "");
    byId(`clock-${mark}`).classList.toggle("low", left <= 30);
  }
}

/**
 * @param {ReadonlyState} state
 * @param {Snapshot} snapshot
 */
function drawButtons({ screen, connection }, snapshot) {
  const { isSynced } = screen;
  const { kind, you, turn, level, result, may_rematch, next_level } = snapshot;
  const [inGame, afterGame] = [isPlaying(screen), Boolean(result)];
  const [offered, asked] = [isOffered(snapshot), snapshot.rematch_offer?.by === you];
  // A free seat in a room starts the next game by itself, once it is taken.
  const isStuck = you && !may_rematch && !(snapshot.may_join && snapshot.key);
  const isFriendAbsent = kind === "invitation" && you && snapshot.connected.length < 2;
  const variant = variantOffer(snapshot);
  show({
    hint: inGame && level,
    undo: inGame && level,
    claim: snapshot.may_claim,
    resign: inGame,
    agree: variant,
    sit: !you && snapshot.may_join,
    remind: isFriendAbsent && (inGame ? turn !== you : afterGame && asked),
    rematch: afterGame && may_rematch,
    decline: afterGame && offered,
    level: afterGame && next_level,
    again:
      (snapshot.away && you && turn !== you) ||
      (afterGame && (isStuck || (kind === "public" && !offered))),
    review: finishedGame(snapshot),
  });
  setText("agree", variant === "standard" ? "Play standard" : "Play ultimate");
  setText("rematch", offered ? "Accept" : asked ? "Asked…" : "Rematch");
  setText("level", `Level ${next_level}`);
  setText("again", you ? AGAIN[kind] : "Other games");
  byId("again").classList.toggle("primary", !may_rematch);
  for (const id of ["claim", "resign", "agree", "decline"]) enable(byId(id), isSynced);
  enable(byId("hint"), playable(screen).length && !screen.asking);
  enable(byId("undo"), isSynced && snapshot.may_undo);
  enable(byId("rematch"), level ? connection === "online" : isSynced && !asked);
}

/**
 * @param {ReadonlyState} state
 * @param {Snapshot} snapshot
 */
function drawChat({ screen }, snapshot) {
  const { chat, isChatUnread, draft, said, isSynced, isMuted } = screen;
  const { you, room, may_rematch } = snapshot;
  const hasAudience = !you || room || may_rematch || snapshot.phase === "playing";
  const toPlayer = isChatUnread ? unreadChatText(snapshot) : "";
  const note = you ? toPlayer : "Only other spectators see what you say.";
  setText("chat-note", byId("chat").hidden || !hasAudience ? "" : note);
  setText("mute", isMuted ? "Unmute" : "Mute");
  enable(byId("send"), isSynced && hasAudience && !said);
  show({ log: !isMuted && chat.length });
  setValue("message", draft);
  if (chat === drawnChat) return;
  // Only new lines are added, or a screen reader would read them all again.
  const log = byId("log");
  const lines = [...log.children];
  for (const [index, line] of drawnChat.entries()) if (!chat.includes(line)) lines[index].remove();
  for (const line of chat.filter((line) => !drawnChat.includes(line)))
    log.append(chatRow(line, you));
  drawnChat = chat;
}

/**
 * No name can have brackets in it, so what follows the name tells any two speakers apart.
 * @param {ChatLine} line
 * @param {Mark | null} you
 */
function chatRow({ from, mark, text, isOwn, registered }, you) {
  const role = isOwn ? "you" : !mark ? "watching" : you ? "opponent" : mark;
  const speaker = create("bdi", "name", nameOf(from, registered) ?? "");
  speaker.translate = false;
  return create("p", "", speaker, create("small", "", ` (${role}) `), create("bdi", "", text));
}
