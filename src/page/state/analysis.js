// The analysis board: a game to step through, other moves to try, and what the coach says of them.
// It needs no seat, since each of its questions to the server has all the moves in it.

/** @import {Analysis, GameLink, GameRecord, Mark, Review, Saved, Screen, State} from "../types.js" */

/**
 * @param {GameLink} game
 * @returns {Analysis}
 */
export function newAnalysis({ variant, digits }) {
  return {
    variant,
    digits,
    record: null,
    review: null,
    progress: 0,
    step: null,
    trial: null,
    wantedMoves: digits,
    isRecordAsked: false,
    showsCandidates: false,
    candidates: {},
  };
}

/**
 * What identifies a game, in its link and among the recent ones.
 * @param {GameLink} game
 */
export function gameId({ variant, digits }) {
  return `${variant}=${digits}`;
}

/**
 * The player's side and the computer's level in the game, as far as this browser knows them.
 * @param {{screen: Screen, saved: Saved}} state
 * @returns {{you: Mark | null, level: number | null}}
 */
export function playersOf({ screen: { analysis, snapshot }, saved }) {
  const recent = analysis && saved.recent.get(gameId(analysis));
  return snapshot ?? recent ?? { you: null, level: null };
}

/**
 * What is on the board, once the server has sent the game's record.
 * @param {{screen: Screen, saved: Saved}} state
 */
export function shownPosition(state) {
  const { analysis } = state.screen;
  if (!analysis?.record) return null;
  const { review, trial } = analysis;
  const { you } = playersOf(state);
  const record = trial?.record ?? analysis.record;
  const firstOwn = review?.mistakes.find((it) => it.mark === you);
  const step = analysis.step ?? firstOwn?.number ?? review?.largest ?? record.moves.length;
  const [moves, legal] = [record.moves.slice(0, step), record.legal[step]];
  const mistake = trial ? undefined : review?.mistakes.find((it) => it.number === step);
  const wantsCandidates = Boolean(trial || analysis.showsCandidates) && legal.length > 0;
  const candidates = wantsCandidates
    ? analysis.candidates[command("analyze", analysis, moves)]
    : [];
  // The opponent's mistake is not the player's to try again.
  const isRetry = Boolean(mistake && mistake.mark === (you ?? mistake.mark));
  const instead = wantsCandidates ? [] : (mistake?.instead ?? []);
  return { record, step, moves, legal, mistake, instead, candidates, isRetry };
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
 * Plays `move` next, or in place of the shown mistake if it is marked as the better one.
 * @param {State} state
 * @param {number} move
 */
export function tryMove(state, move) {
  const [{ analysis }, shown] = [state.screen, shownPosition(state)];
  if (!analysis || !shown || ![...shown.legal, ...shown.instead].includes(move)) return;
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
  if (moves.join("") !== analysis.wantedMoves) return;
  analysis.wantedMoves = null;
  const game = analysis.record;
  if (game) {
    analysis.trial = { record, branch: moves.findIndex((move, at) => move !== game.moves[at]) };
    analysis.step = moves.length;
  } else {
    analysis.record = record;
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
  const { wantedMoves, isRecordAsked, review, digits } = analysis;
  const record =
    wantedMoves !== null && !isRecordAsked ? command("moves", analysis, wantedMoves) : undefined;
  if (asking || !shown) return { record };
  if (!review && digits) return { record, search: command("review", analysis, digits) };
  return {
    record,
    search: shown.candidates ? undefined : command("analyze", analysis, shown.moves),
  };
}
