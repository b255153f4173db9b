// The board of either game. A cell is a button, and its number is the move that plays it.

import { markOf } from "../advice.js";
import { byId, create, createButton, enable } from "../dom.js";
import { boardOf, place } from "../words.js";

/** @import {Position} from "../types.js" */

/**
 * @typedef {object} Highlights
 * @property {number[]} playable
 * @property {number[]} legal For the side on turn, whoever that is.
 * @property {number[]} line The cells that won, or in ultimate the boards.
 * @property {number[]} advised
 * @property {number[]} [theirs] The best moves of the other side.
 * @property {boolean} isNumbered The coach names cells and boards by number.
 * @property {Map<number, string>} labels What cells show in place of their numbers.
 * @property {number | null} pending
 */

const NINE = [1, 2, 3, 4, 5, 6, 7, 8, 9];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string>} */
const RESULTS = { X: ", won by X", O: ", won by O", "=": ", full", _: "" };

/**
 * Where `move` is in the server's string for a board.
 * @param {number} move
 */
export function indexOf(move) {
  return move < 10 ? move - 1 : boardOf(move) * 9 + (move % 10) - 10;
}

export class Board {
  #element = byId("board");
  /** @type {Map<number, HTMLElement>} */
  #cells = new Map();

  /**
   * @param {Position} position
   * @param {Highlights} highlights
   */
  draw({ board, boards, moves }, highlights) {
    const { playable, legal, line, advised, theirs = [], isNumbered, labels, pending } = highlights;
    if (this.#cells.size !== (boards ? 81 : 9)) this.#build(Boolean(boards));
    this.#element.classList.toggle("numbered", isNumbered);
    const tabStops = playable.length ? playable : [moves.at(-1) ?? (boards ? 11 : 1)];
    for (const [move, cell] of this.#cells) {
      const mark = board[indexOf(move)] ?? "_";
      const traits = Object.entries({
        "last move": move === moves.at(-1),
        winning: !boards && line.includes(move),
        advised: advised.includes(move),
        "their best": theirs.includes(move),
        pending: move === pending,
      }).flatMap(([trait, isSo]) => (isSo ? [trait] : []));
      const content = mark === "_" ? "empty" : mark;
      const name = [
        ...(isNumbered ? [move] : []),
        place(move),
        content,
        ...traits,
        labels.get(move) ?? [],
      ]
        .flat()
        .join(", ");
      cell.setAttribute("aria-label", name);
      cell.dataset.label = labels.get(move) ?? String(move);
      cell.className = ["cell", content, ...traits].join(" ");
      // The style sheet draws the mark in `data-result`, as it does on a small board that is won.
      cell.dataset.result = move === pending ? markOf(moves.length + 1) : "";
      cell.classList.toggle("rated", labels.has(move));
      cell.tabIndex = tabStops.includes(move) ? 0 : -1;
      enable(cell, playable.includes(move));
    }
    for (const [index, result] of [...(boards ?? "")].entries()) {
      const [small, number] = [this.#element.children[index], index + 1];
      small.setAttribute("aria-label", `${place(number)} board${RESULTS[result]}`);
      small.setAttribute("data-result", result);
      small.classList.toggle("winning", line.includes(number));
      small.classList.toggle("legal", legal.map(boardOf).includes(number));
    }
  }

  /** @param {boolean} isUltimate */
  #build(isUltimate) {
    this.#cells.clear();
    const smallBoard = (/** @type {number} */ number) => {
      const small = create("div", "small", ...NINE.map((it) => this.#cell(number * 10 + it)));
      small.setAttribute("role", "group");
      small.dataset.board = String(number);
      return small;
    };
    this.#element.className = isUltimate ? "ultimate" : "standard";
    this.#element.replaceChildren(...NINE.map(isUltimate ? smallBoard : (it) => this.#cell(it)));
  }

  /** @param {number} move */
  #cell(move) {
    const cell = createButton("", "move", move);
    cell.dataset.move = String(move);
    cell.onkeydown = (event) => {
      if (ARROWS[event.key] && !event.altKey) {
        event.preventDefault();
        this.#neighbour(move, ARROWS[event.key])?.focus();
      } else if (event.key === "Tab" && cell.tabIndex < 0) {
        this.#tabToLegalCells(event);
      }
    };
    this.#cells.set(move, cell);
    return cell;
  }

  /**
   * After a move the focus is on its cell, from which Tab would skip the legal cells before it.
   * @param {KeyboardEvent} event
   */
  #tabToLegalCells(event) {
    const legal = [...this.#cells.values()].filter((cell) => cell.tabIndex === 0);
    event.preventDefault();
    legal.at(event.shiftKey ? -1 : 0)?.focus();
  }

  /**
   * @param {number} from
   * @param {number[]} direction
   */
  #neighbour(from, [right, down]) {
    const [x, y] = coordinates(from);
    const wanted = String([x + right, y + down]);
    return [...this.#cells].find(([move]) => String(coordinates(move)) === wanted)?.[1];
  }
}

/**
 * The column and the row on the whole grid.
 * @param {number} move
 */
function coordinates(move) {
  const [board, cell] = [Math.floor(indexOf(move) / 9), indexOf(move) % 9];
  return [(board % 3) * 3 + (cell % 3), Math.floor(board / 3) * 3 + Math.floor(cell / 3)];
}
