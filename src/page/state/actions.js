// What each control does, by its `data-action`.

import { oneLine, parseAddress } from "../address.js";
import {
  illegalText,
  NO_LOGIN_LINK,
  NO_MOVES,
  NO_ROOM_NAME,
  NOT_CONNECTED,
  NOT_YOUR_TURN,
  TOO_MANY_MOVES,
} from "../words.js";
import { ACCOUNT_ACTIONS, useKey } from "./account.js";
import { followAddress, followLogin, goalAt } from "./addresses.js";
import { newAnalysis, shownPosition, stepTo, tryMove } from "./analysis.js";
import { isRunning, muteRecent, seatOf, spareInvitation } from "./games.js";
import {
  chosenVariant,
  computerGoal,
  go,
  HOME,
  leaveFor,
  reconnect,
  roomGoal,
  savedGoal,
} from "./navigation.js";
import { finishedGame, isAtMenu, moveLine, playable, variantOffer } from "./screen.js";

/** @import {Action, Dialog, Goal, Mark, Screen, Snapshot, State, Variant} from "../types.js" */

/** The server reads a line of 1,024 bytes at most, and no notation needs as many. */
const MAX_PASTED_BYTES = 1000;

const KEY = /^(?:login )?((?:[a-z\d]{5}-){2}[a-z\d]{5})$/i;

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

/**
 * @param {Screen} screen
 * @param {Snapshot} snapshot
 * @param {number} move
 */
function whyNotPlayed({ pending, isSynced }, { you, turn, legal }, move) {
  if (!you || !turn || pending) return "";
  if (!isSynced) return NOT_CONNECTED;
  return turn === you ? illegalText(move, legal) : NOT_YOUR_TURN;
}

/**
 * Starts a game against the computer from the analysis board, to which Back then returns.
 * @param {State} state
 * @param {number[]} opening
 * @param {Mark} side
 * @param {number} level
 * @param {number} now
 */
function playFrom(state, opening, side, level, now) {
  const review = state.screen.analysis;
  if (!review) return;
  const game = { variant: review.variant, side, level, opening, given: opening.length, review };
  return go(state, { ...computerGoal(state, now), ...game });
}

/**
 * Removes a saved game. A running one is resigned first, or the opponent would wait for ever.
 * @param {State} state
 * @param {string} id
 */
function removeGame(state, id) {
  if (!isRunning(state.saved.games.get(id))) return void state.saved.games.delete(id);
  state.screen.resigning = id;
  state.pendingLeaves++;
  return [`back ${id}`, "resign", "leave", `peek ${id}`];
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
  friend(state) {
    const spare = savedGoal(state, spareInvitation(state.saved, chosenVariant(state)) ?? "");
    const lines = go(state, spare ?? newSeat("", chosenVariant(state)));
    state.screen.isReused = Boolean(spare);
    return lines;
  },
  "new-link": (state) => go(state, newSeat("", chosenVariant(state))),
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
    const key = /\d/.test(room) && room.match(KEY)?.[1];
    if (key) return followLogin(state, key.toLowerCase());
    if (room) return go(state, seatIn(state, room, state.saved.settings.variant));
    state.note = NO_ROOM_NAME;
  },
  login(state, text) {
    const { name, value } = parseAddress(text);
    const key = name === "login" ? value : oneLine(text).match(KEY)?.[1].toLowerCase();
    if (key) return useKey(state, key);
    state.note = NO_LOGIN_LINK;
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
    if (goal.kind === "computer")
      return go(state, { ...goal, id: computerGoal(state, now).id, given: 0 });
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
  move(state, value) {
    const [{ screen }, move] = [state, Number(value)];
    if (screen.analysis) return tryMove(state, move);
    if (!screen.snapshot) return;
    if (!playable(screen).includes(move)) {
      screen.tapAnswer = whyNotPlayed(screen, screen.snapshot, move);
      return;
    }
    screen.pending = move;
    screen.hint = null;
    return [moveLine(screen.snapshot, move)];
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
  rematch({ screen }) {
    const { goal } = screen;
    if (goal.kind !== "computer") return ["rematch"];
    screen.goal = { ...goal, given: 0 };
    // The server's rematch would start from the position at which the game was resumed.
    return [`bot ${goal.variant} ${goal.level} ${goal.side === "X" ? "O" : "X"}`];
  },
  agree({ screen }) {
    const variant = screen.snapshot && variantOffer(screen.snapshot);
    if (!variant) return;
    if ("variant" in screen.goal) screen.goal = { ...screen.goal, variant };
    return [`variant ${variant}`];
  },
  draft({ screen }, text) {
    screen.draft = text;
  },
  say({ screen }) {
    if (!screen.isSynced || !screen.draft || screen.said) return;
    screen.said = screen.draft;
    return [`say ${screen.draft}`];
  },
  mute(state) {
    state.screen.isMuted = !state.screen.isMuted;
    muteRecent(state);
  },
};

/** @type {Record<string, Action>} */
const ANALYSING = {
  review({ screen }) {
    const game = finishedGame(screen.snapshot);
    if (game) screen.analysis ??= newAnalysis(game, screen.snapshot ?? {});
  },
  recent(state, id, now) {
    const goal = goalAt(state, parseAddress(`#${id}`), now);
    if (goal.kind === "analysis")
      return go(state, { ...goal, players: state.saved.recent.get(id) });
  },
  past(state, index) {
    const game = state.screen.results?.games?.[Number(index)];
    if (!game) return;
    const players = { you: game.you, result: { ...game, line: [] } };
    const digits = game.moves.join("");
    return go(state, { kind: "analysis", variant: game.variant, digits, players, isPast: true });
  },
  forget({ saved }, id) {
    saved.recent.delete(id);
  },
  paste(state, text, now) {
    if (parseAddress(text).name) return followAddress(state, text, now);
    // A terminal prints the moves as a command.
    const moves = text.replace(/^[*\s]*(bot|review)\b/i, "").trim();
    if (new Blob([moves]).size > MAX_PASTED_BYTES) state.note = TOO_MANY_MOVES;
    else if (moves) state.screen.pasted = moves;
    else state.note = NO_MOVES;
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
    const [shown, players] = [shownPosition(state), state.screen.analysis?.players];
    if (!shown) return;
    const [side, level] = [shown.side, players?.level ?? state.saved.settings.level];
    if (shown.isRetry) return playFrom(state, shown.moves.slice(0, -1), side, level, now);
    if (shown.legal.length) state.dialog = { id: "setup", side, level };
  },
  "setup-side"({ dialog }, value) {
    if (dialog?.id === "setup") dialog.side = value === "O" ? value : "X";
  },
  "setup-level"({ dialog }, value) {
    if (dialog?.id === "setup") dialog.level = Number(value);
  },
  start(state, _, now) {
    const [{ dialog }, shown] = [state, shownPosition(state)];
    if (dialog?.id === "setup" && shown)
      return playFrom(state, shown.moves, dialog.side, dialog.level, now);
  },
  "share-game": opens({ id: "sharing", link: "game" }),
  done({ screen }) {
    if (screen.snapshot) screen.analysis = null;
  },
};

/** @type {Record<string, Action>} */
const CHOOSING = {
  variant(state, value) {
    state.saved.settings.variant = value === "ultimate" ? value : "standard";
    if (state.screen.goal.kind === "standings") return go(state, { kind: "standings", page: 1 });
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
    if (dialog.question === "remove") return removeGame(state, dialog.game);
    if (dialog.question === "login") return useKey(state, dialog.key);
    if (dialog.question === "resign" || dialog.question === "newkey") return [dialog.question];
    return [
      ...go(state, HOME),
      ...(dialog.question === "logout" ? ["logout"] : ["unregister", "yes"]),
    ];
  },
  rename(state) {
    state.dialog = state.account ? { id: "profile" } : { id: "naming", isSaving: false, error: "" };
    if (isAtMenu(state.screen)) reconnect(state);
  },
  "save-name"(state, name) {
    const isSaving = state.connection === "online";
    state.dialog = { id: "naming", isSaving, error: isSaving ? "" : NOT_CONNECTED };
    if (isSaving) return [`name ${name}`];
  },
  rules: opens({ id: "rulebook" }),
  options: opens({ id: "options" }),
  transfer(state) {
    state.dialog = { id: "sharing", link: state.account ? "account" : "seat" };
  },
  remind: opens({ id: "sharing", link: "room" }),
  sent(state) {
    Object.assign(seatOf(state) ?? {}, { isSent: true });
  },
  close: opens(null),
  reconnect,
  // Every action clears the note.
  dismiss() {},
};

export const ACTIONS = new Map(
  Object.entries({ ...GOING, ...PLAYING, ...ANALYSING, ...CHOOSING, ...ACCOUNT_ACTIONS }),
);
