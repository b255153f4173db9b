// What each control does, by its `data-action`.

import { oneLine, parseAddress } from "../address.js";
import { markOf } from "../advice.js";
import { NOT_CONNECTED, TOO_MANY_MOVES } from "../words.js";
import { newAnalysis, playersOf, shownPosition, stepTo, tryMove } from "./analysis.js";
import {
  chosenVariant,
  computerGoal,
  followAddress,
  go,
  HOME,
  leaveFor,
  reconnect,
  roomGoal,
  savedGoal,
} from "./navigation.js";
import { finishedGame, isAtMenu, playable, variantOffer } from "./screen.js";

/** @import {Dialog, Goal, State, Variant} from "../types.js" */

/** The server reads a line of 1,024 bytes at most, and no notation needs as many. */
const MAX_PASTED_BYTES = 1000;

/**
 * Changes the state, and returns any lines to send.
 * @typedef {(state: State, value: string, now: number) => string[] | void} Action
 */

/**
 * @param {string} room
 * @param {Variant | null} variant
 * @returns {Goal}
 */
function newSeat(room, variant, isSecond = false) {
  return { kind: "room", room, variant, isSecond, key: null };
}

/**
 * This browser's seat in `room`, which another tab may just have taken, or else a new one.
 * @param {State} state
 * @param {string} room
 * @param {Variant | null} variant
 */
function seatIn(state, room, variant, isSecond = false) {
  const own = roomGoal(state, room, isSecond);
  return own.kind === "room" ? own : newSeat(room, variant, isSecond);
}

/** @type {(dialog: Dialog | null) => Action} */
const opens = (dialog) => (state) => {
  state.dialog = dialog;
};

/** @type {(moves: number) => Action} */
const steps = (moves) => (state) => {
  const [{ analysis }, shown] = [state.screen, shownPosition(state)];
  if (analysis && shown) stepTo(analysis, shown.step + moves);
};

/** @type {Record<string, Action>} */
const GOING = {
  friend: (state) => go(state, newSeat("", chosenVariant(state))),
  stranger: (state) => go(state, { kind: "stranger", variant: chosenVariant(state), key: null }),
  computer: (state, _, now) => go(state, computerGoal(state, now)),
  list: (state) => go(state, { kind: "list" }),
  leave: (state) => leaveFor(state, HOME),
  resume: (state, id) => go(state, savedGoal(state, id) ?? HOME),
  watch: (state, game) =>
    go(state, { kind: "watch", game: Number(game), instance: state.info?.instance ?? "" }),
  enter(state, text, now) {
    if (parseAddress(text).value) return followAddress(state, text, now);
    const room = oneLine(text);
    if (room) return go(state, seatIn(state, room, state.saved.settings.variant));
  },
  join(state) {
    const { goal, preview } = state.screen;
    if (goal.kind === "invited" || goal.kind === "room")
      return go(state, seatIn(state, goal.room, null, goal.isSecond));
    const { room, key } = preview?.snapshot ?? {};
    if (room && key) return go(state, { kind: "room", room, key, variant: null, isSecond: false });
  },
  again(state, _, now) {
    const { goal, snapshot } = state.screen;
    if (goal.kind === "stranger") return go(state, { ...goal, key: null });
    if (goal.kind === "computer") return go(state, { ...goal, id: computerGoal(state, now).id });
    if (goal.kind !== "room" || !snapshot?.you) return go(state, { kind: "list" });
    const room = snapshot.kind === "invitation" ? "" : goal.room;
    return go(state, newSeat(room, snapshot.variant, goal.isSecond));
  },
  "next-level"(state, _, now) {
    const { snapshot } = state.screen;
    if (!snapshot?.next_level) return;
    state.saved.settings.level = snapshot.next_level;
    return go(state, { ...computerGoal(state, now), variant: snapshot.variant });
  },
};

/** @type {Record<string, Action>} */
const PLAYING = {
  // The line names the position, so that it cannot be played in another.
  move(state, value) {
    const [{ screen }, move] = [state, Number(value)];
    if (screen.analysis) return tryMove(state, move);
    if (!screen.snapshot || !playable(screen).includes(move)) return;
    screen.pending = move;
    return [`@${screen.snapshot.game}.${screen.snapshot.moves.length} ${move}`];
  },
  hint({ screen }) {
    if (screen.asking || !screen.isSynced) return;
    screen.asking = "hint";
    return ["hint"];
  },
  undo: () => ["undo"],
  claim: () => ["claim"],
  decline: () => ["no"],
  resign: opens({ id: "confirm", question: "resign" }),
  rematch({ screen: { goal } }) {
    if (goal.kind !== "computer") return ["rematch"];
    // The server's rematch would start from the position at which the game was resumed.
    return [`bot ${goal.variant} ${goal.level} ${goal.side === "X" ? "O" : "X"}`];
  },
  agree({ screen }) {
    const variant = screen.snapshot && variantOffer(screen.snapshot);
    if (!variant) return;
    if ("variant" in screen.goal) screen.goal = { ...screen.goal, variant };
    return [`variant ${variant}`];
  },
  say({ screen }, text) {
    if (!screen.isSynced || !text.trim()) return;
    screen.lastSaid = { text, isRefused: false };
    return [`say ${text}`];
  },
  mute(state) {
    state.isMuted = !state.isMuted;
    return ["mute"];
  },
};

/** @type {Record<string, Action>} */
const ANALYSING = {
  review({ screen }) {
    const game = finishedGame(screen.snapshot);
    if (game) screen.analysis ??= newAnalysis(game);
  },
  recent: (state, id, now) => followAddress(state, `#${id}`, now),
  forget({ saved }, id) {
    saved.recent.delete(id);
  },
  paste(state, text, now) {
    if (parseAddress(text).name) return followAddress(state, text, now);
    // A terminal prints the moves as a command.
    const moves = text.replace(/^[*\s]*(bot|review)\b/i, "").trim();
    if (new Blob([moves]).size > MAX_PASTED_BYTES) state.note = TOO_MANY_MOVES;
    else state.screen.pasted = moves;
  },
  previous: steps(-1),
  next: steps(1),
  step({ screen: { analysis } }, value) {
    if (!analysis) return;
    analysis.trial = null;
    stepTo(analysis, Number(value));
  },
  return({ screen: { analysis } }) {
    if (analysis?.trial) stepTo(analysis, analysis.trial.branch);
  },
  rate({ screen: { analysis } }) {
    if (analysis) analysis.showsCandidates = !analysis.showsCandidates;
  },
  "play-on"(state, _, now) {
    const shown = shownPosition(state);
    if (!shown?.isRetry && !shown?.legal.length) return;
    const opening = shown.isRetry ? shown.moves.slice(0, -1) : shown.moves;
    const { you, level } = playersOf(state);
    const side = you ?? markOf(opening.length + 1);
    const goal = { ...computerGoal(state, now), variant: shown.record.variant, side, opening };
    return go(state, { ...goal, level: level ?? goal.level });
  },
  "share-game": opens({ id: "sharing", link: "game" }),
  done({ screen }) {
    if (screen.snapshot) screen.analysis = null;
  },
};

/** @type {Record<string, Action>} */
const CHOOSING = {
  variant({ saved }, value) {
    saved.settings.variant = value === "ultimate" ? value : "standard";
  },
  level({ saved }, value) {
    saved.settings.level = Number(value);
  },
  side({ saved }, value) {
    saved.settings.side = value === "O" ? value : "X";
  },
  sound({ saved }, value) {
    saved.settings.sound = value === "on";
  },
  notify({ saved }, value) {
    saved.settings.notify = value === "on";
  },
  "all-games"({ screen }) {
    screen.showsAllGames = true;
  },
  remove(state, game) {
    if (state.saved.games.get(game)?.standing === "expired") state.saved.games.delete(game);
    else state.dialog = { id: "confirm", question: "remove", game };
  },
  confirm(state) {
    const { dialog } = state;
    state.dialog = null;
    if (dialog?.id !== "confirm") return;
    if (dialog.question === "leave") return go(state, dialog.goal);
    if (dialog.question === "resign") return ["resign"];
    state.saved.games.delete(dialog.game);
  },
  rename(state) {
    state.dialog = { id: "naming", isSaving: false, error: "" };
    if (isAtMenu(state.screen)) reconnect(state);
  },
  "save-name"(state, name) {
    const isSaving = state.connection === "online";
    state.dialog = { id: "naming", isSaving, error: isSaving ? "" : NOT_CONNECTED };
    return [`name ${name}`];
  },
  rules: opens({ id: "rulebook" }),
  options: opens({ id: "options" }),
  transfer: opens({ id: "sharing", link: "seat" }),
  remind: opens({ id: "sharing", link: "room" }),
  close: opens(null),
  reconnect,
  // Every action clears the note.
  dismiss() {},
};

export const ACTIONS = new Map(Object.entries({ ...GOING, ...PLAYING, ...ANALYSING, ...CHOOSING }));
