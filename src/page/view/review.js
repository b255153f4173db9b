// The coach: a hint, and a review that steps through a finished game.

import { byId, enable, field, setText, setValue, show } from "../dom.js";
import { indexOf } from "./board.js";

/** @import {Hint, Mark, Mistake, Position, Reason, Review} from "../types.js" */

const either = (/** @type {number[]} */ moves) =>
  new Intl.ListFormat("en-GB", { type: "disjunction" }).format(moves.map(String));
const sentences = (/** @type {Reason[]} */ reasons = []) => reasons.map((it) => it.text);

/**
 * @param {string | undefined} forecast
 * @param {Mark | null} mark
 */
function resultFor(forecast, mark) {
  return forecast === "draw" ? "draw" : forecast === mark ? "win" : "loss";
}

/**
 * @param {Hint} hint
 * @param {Mark | null} you
 */
export function hintText({ best, reasons, forecast, chance }, you) {
  const outlook = forecast
    ? `With best play it is a ${resultFor(forecast, you)} for you.`
    : `Your chances are about ${chance}%.`;
  return [`Best: ${either(best)}.`, ...sentences(reasons), outlook].join(" ");
}

/**
 * @param {Review} review
 * @param {number} step
 * @returns {Position}
 */
export function positionAt({ board, boards, moves }, step) {
  const cells = [...board];
  for (const later of moves.slice(step)) cells[indexOf(later)] = "_";
  return { board: cells.join(""), boards: boards?.[step], moves: moves.slice(0, step) };
}

/**
 * @param {Review} review
 * @param {number} step
 */
export function mistakeAt({ mistakes }, step) {
  return mistakes.find((it) => it.number === step);
}

/** @param {Mistake} mistake */
function mistakeText({ mark, before, after, instead, reasons, ...estimate }) {
  const cost = before
    ? `That turned a ${resultFor(before, mark)} into a ${resultFor(after, mark)}.`
    : `That cut ${mark}'s chances from about ${estimate.chance_before}% to ${estimate.chance_after}%.`;
  const better = [`Better was ${either(instead)}.`, ...sentences(estimate.instead_reasons)];
  return [cost, ...sentences(reasons), ...better].join(" ");
}

/**
 * The headline, the line under it, and the explanation.
 * @param {Review} review
 * @param {number} step
 * @param {Mark | null} you
 */
export function reviewTexts(review, step, you) {
  const { board, boards, moves, mistakes, chances } = review;
  const [move, mistake] = [moves[step - 1], mistakeAt(review, step)];
  const title = move ? `Move ${step}: ${board[indexOf(move)]} played ${move}` : "The start";
  const chance = you === "O" ? 100 - chances[step] : chances[step];
  const forecast = { 0: "O wins", 100: "X wins" }[chances[step]] ?? "it is a draw";
  const outlook = boards
    ? `${you ? "Your" : "X's"} chances are about ${chance}%.`
    : `With best play ${forecast}.`;
  const none = boards
    ? `No single move${you ? " of yours" : ""} decided the game.`
    : "Nobody made a mistake.";
  const elsewhere = `For a mistake, go to move ${either(mistakes.map((it) => it.number))}.`;
  return [title, outlook, mistake ? mistakeText(mistake) : mistakes.length ? elsewhere : none];
}

/**
 * @param {Review} review
 * @param {number} step
 * @param {Mark | null} you
 */
export function drawReview({ boards, moves, chances, mistakes }, step, you) {
  field("step").max = String(moves.length);
  setValue("step", step);
  enable(byId("previous"), step > 0);
  enable(byId("next"), step < moves.length);
  show({ graph: boards });
  const x = (/** @type {number} */ move) => (100 * move) / moves.length;
  const points = chances.map((chance, move) => `${x(move)},${you === "O" ? chance : 100 - chance}`);
  byId("chances").setAttribute("points", `0,100 ${points.join(" ")} 100,100`);
  byId("now").setAttribute("d", `M${x(step)} 0v100`);
  byId("mistakes").setAttribute("d", mistakes.map((it) => `M${x(it.number)} 0v100`).join(""));
  setText("graph-label", `${you ? "Your" : "X's"} chances`);
}
