// The graph of a game's chances. It is also the control that goes to any move.

import { byId, field, setText, setValue } from "../dom.js";
import { MARKS } from "../headlines.js";

/** @import {Analysis, Mark} from "../types.js" */

/** A tap within this many pixels of a dot means that dot. A move can be narrower than a finger. */
const DOT_REACH = 12;

/**
 * @param {Analysis} analysis
 * @param {number} step
 * @param {Mark | null} you
 */
export function drawGraph({ record, review }, step, you) {
  const [count, chances] = [record?.moves.length ?? 0, review?.chances ?? []];
  field("step").max = String(count);
  setValue("step", step);
  const x = (/** @type {number} */ move) => (100 * move) / (count || 1);
  const point = (/** @type {number} */ move) =>
    `${x(move)},${you === "O" ? chances[move] : 100 - chances[move]}`;
  // A line of no length with round ends is a dot, which stays round when the graph is stretched.
  const dots = (/** @type {number[]} */ moves) => moves.map((move) => `M${point(move)}h0`).join("");
  byId("chances").setAttribute(
    "points",
    `0,100 ${chances.map((_, move) => point(move)).join(" ")} 100,100`,
  );
  byId("now").setAttribute("d", `M${x(step)} 0v100`);
  byId("largest").setAttribute("d", dots(review?.largest ? [review.largest] : []));
  for (const mark of MARKS) {
    const own = review?.mistakes.filter((it) => it.mark === mark) ?? [];
    byId(`mistakes-${mark}`).setAttribute("d", dots(own.map((it) => it.number)));
  }
  setText("graph-label", `${you ? "Your" : "X's"} chances`);
}

/**
 * The step that a tap or a drag on the graph goes to. The slider itself is only for keyboards,
 * since iOS ignores taps on a slider's track.
 * @param {PointerEvent} event
 * @param {Analysis} analysis
 */
export function stepAt({ clientX, type }, { record, review }) {
  const { left, width } = byId("plot").getBoundingClientRect();
  const pixelsPerMove = width / (record?.moves.length || 1);
  const exact = (clientX - left) / pixelsPerMove;
  const distance = (/** @type {number} */ move) => Math.abs(move - exact) * pixelsPerMove;
  const mistakes = type === "pointerdown" ? (review?.mistakes ?? []) : [];
  const near = mistakes.map((it) => it.number).filter((move) => distance(move) <= DOT_REACH);
  return near.sort((a, b) => distance(a) - distance(b))[0] ?? Math.round(exact);
}
