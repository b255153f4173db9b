// The analysis board: a game to step through, other moves to try, and what the coach says of them.
// It needs no seat, since each of its questions to the server has all the moves in it.

import { markOf } from "../advice.js";
import { illegalText } from "../words.js";

/** @import {Analysis, GameLink, GameRecord, Players, Review, State} from "../types.js" */

/**
 * @param {GameLink} game
 * @param {Players} players
 * @returns {Analysis}
 */
export function newAnalysis({ variant, digits }, { you = null, level = null, result = null }) {
  return {
    variant,
    digits,
    players: { you, level, result },
    record: null,
    review: null,
    step: null,
    trial: null,
    wantedMoves: digits,
    isRecordAsked: false,
    showsCandidates: false,
    candidates: {},
  };
}

/**
 * A game as its link names it.
 * @param {GameLink} game
 */
export function gameId({ variant, digits }) {
  return `${variant}=${digits}`;
}

/**
 * Whether the host allows hints, reviews and ratings. Without them, the board only replays a game.
 * @param {Pick<State, "info">} state
 */
export function hasCoach({ info }) {
  return info?.coach !== false;
}

/** @param {Pick<State, "info" | "screen">} state */
export function awaitsReview(state) {
  const { analysis } = state.screen;
  return Boolean(analysis?.digits && !analysis.review) && hasCoach(state);
}

/**
 * What is on the board, once the server has sent the game's record.
 * @param {Pick<State, "info" | "screen">} state
 */
export function shownPosition(state) {
  const { analysis } = state.screen;
  if (!analysis?.record) return null;
  const { review, trial, players } = analysis;
  const record = trial?.record ?? analysis.record;
  const firstOwn = review?.mistakes.find((it) => it.mark === players.you);
  const step = analysis.step ?? firstOwn?.number ?? review?.largest ?? record.moves.length;
  const [moves, legal] = [record.moves.slice(0, step), record.legal[step]];
  const mistake = trial ? undefined : review?.mistakes.find((it) => it.number === step);
  // At a mistake, all advice is about the choice that its player had.
  const before = mistake ? moves.slice(0, -1) : moves;
  const [mover, choices] = [markOf(before.length + 1), record.legal[before.length]];
  const isRated =
    Boolean(trial || analysis.showsCandidates) && choices.length > 0 && hasCoach(state);
  const rating = isRated ? command("analyze", analysis, before) : "";
  const others = choices.filter((it) => it !== moves.at(-1));
  const instead = !mistake ? [] : isRated ? others : mistake.instead;
  const next = mistake && isRated ? [] : legal;
  const side = players.you ?? (trial ? markOf(trial.branch + 1) : mover);
  return {
    record,
    step,
    moves,
    legal,
    mistake,
    mover,
    /** The side that the player looks at the position from. */
    side,
    // The opponent's mistake is not the player's to try again.
    isRetry: mistake?.mark === side,
    playable: [...next, ...instead],
    /** The moves whose small boards are marked as open. */
    open: next.length ? next : instead,
    /** The moves that a tap plays in place of the mistake. */
    instead,
    /** The line that asks for the ratings, if they are to be shown. */
    rating,
    candidates: rating ? analysis.candidates[rating] : [],
  };
}

/**
 * @param {string} word
 * @param {Analysis} analysis
 * @param {number[] | string} moves
 */
function command(word, { variant }, moves) {
  return `${word} ${variant} from ${moves}`;
}

/**
 * Shows the position after `step` moves. A step back to where a trial began ends that trial.
 * @param {Analysis} analysis
 * @param {number} step
 */
export function stepTo(analysis, step) {
  if (analysis.trial && step <= analysis.trial.branch) analysis.trial = null;
  const record = analysis.trial?.record ?? analysis.record;
  if (!record) return;
  analysis.step = Math.max(0, Math.min(step, record.moves.length));
  analysis.wantedMoves = null;
}

/**
 * Plays `move` next, or in place of the shown mistake if it is one of the alternatives to that.
 * @param {State} state
 * @param {number} move
 */
export function tryMove(state, move) {
  const [{ analysis }, shown] = [state.screen, shownPosition(state)];
  if (!analysis || !shown) return;
  if (!shown.playable.includes(move)) {
    state.screen.tapAnswer = illegalText(move, shown.open);
    return;
  }
  const step = shown.step - Number(shown.instead.includes(move));
  const isNext = shown.record.moves[step] === move;
  stepTo(analysis, isNext ? step + 1 : shown.step);
  if (!isNext) analysis.wantedMoves = [...shown.moves.slice(0, step), move].join("");
}

/**
 * @param {Analysis} analysis
 * @param {GameRecord} record
 */
export function noteRecord(analysis, record) {
  const { moves } = record;
  analysis.isRecordAsked = false;
  const game = analysis.record;
  if (game && moves.join("") !== analysis.wantedMoves) return;
  analysis.wantedMoves = null;
  if (game) {
    analysis.trial = { record, branch: moves.findIndex((move, at) => move !== game.moves[at]) };
    analysis.step = moves.length;
  } else {
    // A link may have had the moves in another notation.
    Object.assign(analysis, { record, digits: moves.join("") });
  }
}

/**
 * @param {Analysis} analysis
 * @param {Review} review
 */
export function noteReview(analysis, review) {
  if (review.moves.join("") === analysis.digits) analysis.review = review;
}

/**
 * The lines that ask for what the board still lacks, and have not been sent. The server takes one
 * search at a time.
 * @param {State} state
 */
export function unsentQuestions(state) {
  const [{ analysis, asking }, shown] = [state.screen, shownPosition(state)];
  if (!analysis) return {};
  const { wantedMoves, isRecordAsked, digits } = analysis;
  const record =
    wantedMoves !== null && !isRecordAsked ? command("moves", analysis, wantedMoves) : undefined;
  if (asking || !shown) return { record };
  if (awaitsReview(state)) return { record, search: command("review", analysis, digits) };
  return { record, search: shown.candidates ? undefined : shown.rating };
}
