// What the page says of a hint, and of a position on the analysis board.

import { CAUSES } from "./words.js";

/** @import {Analysis, Candidate, Hint, Mark, Mistake, Reason, Review, Shown, Snapshot} from "./types.js" */

/** @type {Record<number, string>} */
const RESULT_NAMES = { 0: "loss", 50: "draw", 100: "win" };
const CANDIDATES_NAMED = 3;

/**
 * @param {(number | string)[]} items
 * @param {"conjunction" | "disjunction"} type
 */
function listOf(items, type = "disjunction") {
  return new Intl.ListFormat("en-GB", { type }).format(items.map(String));
}

const sentences = (/** @type {Reason[]} */ reasons = []) => reasons.map((it) => it.text);

/**
 * The side that makes the move with this number, counted from 1.
 * @param {number} number
 * @returns {Mark}
 */
export function markOf(number) {
  return number % 2 ? "X" : "O";
}

/**
 * @param {string | undefined} forecast
 * @param {Mark | null} mark
 */
function resultFor(forecast, mark) {
  if (forecast === "draw") return forecast;
  return forecast === mark ? "win" : "loss";
}

/**
 * @param {Hint} hint
 * @param {Snapshot} snapshot
 */
export function hintText({ best, reasons, forecast, chance }, { you, legal }) {
  const isAny = best.length > 1 && best.length === legal.length;
  const outlook = forecast
    ? `With best play it is a ${resultFor(forecast, you)} for you.`
    : `Your chances are about ${chance}%.`;
  const choice = isAny ? "Every move is as good as any other." : `Best: ${listOf(best)}.`;
  return [choice, ...sentences(reasons), outlook].join(" ");
}

/**
 * What a move is worth, in so few letters that it fits a cell.
 * @param {Candidate} candidate
 */
export function worthOf({ chance, forecast }) {
  return forecast ? RESULT_NAMES[chance] : `${chance}%`;
}

/**
 * Which game is on the board, so that moves that were read wrongly show at once.
 * @param {Analysis} analysis
 */
export function summaryText({ record, variant, players: { you, result } }) {
  if (!record) return "";
  const count = record.moves.length;
  const who = (/** @type {Mark} */ mark) => (mark === you ? "you" : mark);
  let end = record.line.length ? `${who(markOf(count))} won` : "a draw";
  if (record.legal[count].length)
    end = result?.by ? `${who(result.by)} ${CAUSES[result.cause ?? ""]}` : "unfinished";
  const game = variant === "ultimate" ? "Ultimate" : "Standard";
  return `${game}, ${count} ${count === 1 ? "move" : "moves"}: ${end}.`;
}

/**
 * The headline, the line under the board, and the explanation.
 * @param {Analysis} analysis
 * @param {Shown} shown
 * @param {boolean} isReviewing
 */
export function analysisTexts(analysis, shown, isReviewing) {
  const { review, trial } = analysis;
  const [{ step, moves, mistake }, you] = [shown, analysis.players.you];
  // In ultimate, "move 45" would read as board 4, cell 5.
  const unit = analysis.variant === "ultimate" ? "Turn" : "Move";
  const who = markOf(step) === you ? "you" : markOf(step);
  const title = step
    ? `${unit} ${step}: ${who} ${trial ? "tried" : "played"} ${moves.at(-1)}`
    : "The start";
  let explanation = isReviewing
    ? "The computer is going through the game…"
    : "Tap a cell to try a move.";
  if (review) explanation = mistake ? mistakeText(mistake) : overview(review, unit.toLowerCase());
  if (trial || shown.rating) explanation = candidatesText(shown, you);
  return [title, mistake ? costText(mistake, you) : outlookText(analysis, shown, you), explanation];
}

/**
 * @param {Analysis} analysis
 * @param {Shown} shown
 * @param {Mark | null} you
 */
function outlookText(
  { review, trial, variant },
  { record, step, legal, candidates, mover, side: own },
  you,
) {
  if (!legal.length) return record.line.length ? `${markOf(step)} has won.` : "The game is a draw.";
  // A tried move is judged by the best answer. The game is seen from the side of its graph.
  const side = trial ? own : (you ?? "X");
  const [opponent, whose] = [side === "X" ? "O" : "X", side === you ? "Your" : `${side}'s`];
  const [known, knownFor] = trial ? [candidates?.[0]?.chance, mover] : [review?.chances[step], "X"];
  if (known === undefined) return "";
  const chance = knownFor === side ? known : 100 - known;
  if (variant === "ultimate") return `${whose} chances are about ${chance}%.`;
  return chance === 50
    ? "With best play it is a draw."
    : `With best play ${chance ? side : opponent} wins.`;
}

/**
 * @param {Mistake} mistake
 * @param {Mark | null} you
 */
function costText({ mark, before, after, chance_before, chance_after }, you) {
  if (before) return `That turned a ${resultFor(before, mark)} into a ${resultFor(after, mark)}.`;
  return `That cut ${mark === you ? "your" : `${mark}'s`} chances from about ${chance_before}% to ${chance_after}%.`;
}

/** @param {Mistake} mistake */
function mistakeText({ instead, reasons, instead_reasons }) {
  return [
    ...sentences(reasons),
    `Better was ${listOf(instead)}.`,
    ...sentences(instead_reasons),
  ].join(" ");
}

/**
 * @param {Review} review
 * @param {string} unit
 */
function overview({ mistakes, largest, boards }, unit) {
  const trying = "Tap a cell to try another move.";
  if (!largest)
    return `${boards ? "No single turn decided the game." : "Nobody made a mistake."} ${trying}`;
  const where =
    mistakes.length > 1
      ? `The dots on the graph are mistakes, and ${unit} ${largest} was the largest.`
      : `The dot on the graph is the one mistake, ${unit} ${largest}.`;
  return `${where} ${trying}`;
}

/**
 * @param {Shown} shown
 * @param {Mark | null} you
 */
function candidatesText({ candidates, mover, mistake }, you) {
  if (!candidates) return "The computer is rating the moves…";
  if (!candidates.length) return "";
  const best = candidates.slice(0, CANDIDATES_NAMED).map((it) => `${it.move} (${worthOf(it)})`);
  const which = mistake ? "other move was" : "move is";
  return `The cells show what each ${which} worth to ${mover === you ? "you" : mover}. From the best down: ${listOf(best, "conjunction")}.`;
}
