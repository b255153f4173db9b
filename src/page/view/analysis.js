// The analysis board, which takes the place of a game on the game's screen.

import { analysisTexts, summaryText, worthOf } from "../advice.js";
import { byId, enable, setNews, setText, show } from "../dom.js";
import { awaitsReview, shownPosition } from "../state/analysis.js";
import { isOffered } from "../state/screen.js";
import { OFFERED } from "../words.js";
import { indexOf } from "./board.js";
import { drawGraph } from "./graph.js";

/** @import {Board} from "./board.js" */
/** @import {Analysis, Position, ReadonlyState, Shown} from "../types.js" */

/**
 * Returns what a screen reader is to say of it.
 * @param {ReadonlyState} state
 * @param {Analysis} analysis
 * @param {Board} board
 */
export function drawAnalysis(state, analysis, board) {
  const { snapshot, tapAnswer } = state.screen;
  const { trial, digits, wantedMoves } = analysis;
  const [shown, isReviewing] = [shownPosition(state), awaitsReview(state)];
  const texts = shown ? analysisTexts(analysis, shown, isReviewing) : ["Opening the game…", "", ""];
  // The game's own screen, which would show the opponent's offer, is hidden.
  if (snapshot && isOffered(snapshot)) texts[1] = `${OFFERED}. Tap Done to answer.`;
  texts[1] = tapAnswer || texts[1];
  setNews(texts);
  setText("summary", summaryText(analysis));
  show({ progress: isReviewing || !shown?.candidates });

  const candidates = shown?.candidates ?? [];
  const best = candidates.filter((it) => it.chance === candidates[0].chance).map((it) => it.move);
  const framed = shown?.rating ? best : (shown?.instead ?? []);
  const isOwn = shown?.mover === shown?.side;
  const isAtEnd = shown && shown.step === shown.record.moves.length;
  const empty = {
    board: "",
    boards: analysis.variant === "ultimate" ? "_________" : undefined,
    moves: [],
  };
  board.draw(shown ? positionOf(shown) : (snapshot ?? empty), {
    playable: shown && wantedMoves === null ? shown.playable : [],
    legal: shown?.open ?? [],
    line: isAtEnd ? shown.record.line : [],
    advised: isOwn ? framed : [],
    theirs: isOwn ? [] : framed,
    isNumbered: true,
    labels: new Map(candidates.map((it) => [it.move, worthOf(it)])),
    pending: null,
  });
  drawGraph(analysis, trial?.branch ?? shown?.step ?? 0, analysis.players.you);
  enable(byId("previous"), shown?.step);
  enable(byId("next"), shown && !isAtEnd);

  const retry = analysis.players.you ? "Retry your mistake" : "Retry this move";
  setText("play-on", shown?.isRetry ? retry : "Play from here");
  enable(byId("play-on"), shown?.isRetry || shown?.legal.length);
  byId("rate").setAttribute("aria-pressed", String(analysis.showsCandidates));
  enable(byId("share-game"), digits || trial);
  show({ rate: !trial, return: trial, done: snapshot });
  return [`${texts[0]}.`, ...texts.slice(1)].join(" ");
}

/**
 * @param {Shown} shown
 * @returns {Position}
 */
function positionOf({ record, step, moves }) {
  const cells = [...record.board];
  for (const later of record.moves.slice(step)) cells[indexOf(later)] = "_";
  return { board: cells.join(""), boards: record.boards?.[step], moves };
}
