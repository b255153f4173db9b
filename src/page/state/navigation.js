// Going from one screen to another, and the address of each.

import { fragment, parseAddress } from "../address.js";
import { gameId, newAnalysis } from "./analysis.js";
import { forgetGivenUpSeat, keyTo } from "./games.js";
import { finishedGame, isCutShort, isPlaying, newScreen } from "./screen.js";

/** @import {Address} from "../address.js" */
/** @import {Goal, Screen, State, Variant} from "../types.js" */

/** @type {Goal} */
export const HOME = { kind: "home" };

/**
 * The commands that ask for the goal, as near as they can to where the player was.
 * @param {State} state
 */
export function request({ screen: { goal, snapshot }, saved }) {
  if ((goal.kind === "room" || goal.kind === "stranger") && goal.key) return [`back ${goal.key}`];
  if (snapshot?.you && snapshot.result && !isCutShort(snapshot)) return [];
  switch (goal.kind) {
    case "home":
    case "analysis":
      return [];
    case "invited":
      return [`peek room ${goal.room}`];
    case "transfer":
      return [`peek ${goal.key}`];
    case "room":
      if (snapshot && !snapshot.you) return [`watch ${goal.room}`];
      return [...(goal.variant ? [`variant ${goal.variant}`] : []), `room ${goal.room}`];
    case "stranger":
      return [`play ${goal.variant}`];
    case "computer": {
      // Another tab may have played on since this one's snapshot.
      const game = saved.games.get(goal.id);
      const { moves = [], side } =
        game?.kind === "computer"
          ? game
          : { moves: snapshot?.moves ?? goal.opening, side: goal.side };
      return [`bot ${goal.variant} ${goal.level} ${side}${moves.length ? ` from ${moves}` : ""}`];
    }
    case "list":
      return ["games"];
    case "watch":
      return [`watch ${goal.game}`];
  }
}

/**
 * The lines that bring a connection at the menu to the goal.
 * @param {State} state
 */
export function enter(state) {
  const { name, screen } = state;
  const naming = name ? [`name ${name}`] : [];
  // Only the answer to `info` shows whether a number still means the same game.
  if (screen.goal.kind === "watch") return naming;
  const lines = request(state);
  // A key brings back the seat's name, which the player may have changed since.
  return lines[0]?.startsWith("back") ? [...lines, ...naming] : [...naming, ...lines];
}

/**
 * Sets a new goal, and returns the lines that leave the old one and ask for it.
 * @param {State} state
 * @param {Goal} goal
 */
export function go(state, goal) {
  if (state.isOpen) forgetGivenUpSeat(state.saved, state.screen.snapshot);
  state.screen = newScreen(goal);
  state.dialog = null;
  reconnect(state);
  if (!state.isOpen) return [];
  state.pendingLeaves++;
  return ["leave", ...enter(state), ...(goal.kind === "watch" ? ["info"] : [])];
}

/**
 * Asks for a new connection, if the page has stopped trying by itself.
 * @param {State} state
 */
export function reconnect(state) {
  if (state.connection !== "closed") return;
  state.connection = "connecting";
  state.goodbye = null;
}

/**
 * Like `go`, but asks first if that would lose a game.
 * @param {State} state
 * @param {Goal} goal
 */
export function leaveFor(state, goal) {
  const { snapshot } = state.screen;
  const isKept = snapshot?.level || (snapshot?.kind === "invitation" && snapshot.kept);
  if (!isPlaying(state.screen) || !snapshot?.counts || isKept) return go(state, goal);
  state.dialog = { id: "confirm", question: "leave", goal };
  return [];
}

/**
 * The addresses from the first screen to the present one, which are the entries of the history.
 * @param {Screen} screen
 */
export function trailOf({ goal, analysis }) {
  if (goal.kind === "home") return [""];
  const own = addressOf(goal);
  const list = goal.kind === "watch" ? [addressOf({ kind: "list" })] : [];
  const review =
    analysis && goal.kind !== "analysis" ? [fragment(analysis.variant, analysis.digits)] : [];
  return ["", ...list, own, ...review];
}

/** @param {Goal} goal */
function addressOf(goal) {
  switch (goal.kind) {
    case "home":
      return "";
    case "invited":
    case "room":
      return fragment(goal.isSecond ? "other" : "room", goal.room);
    // The key stays out of the address and the history.
    case "transfer":
      return fragment("seat");
    case "stranger":
      return fragment("stranger", goal.variant);
    case "computer":
      return fragment("computer", goal.id);
    case "analysis":
      return fragment(goal.variant, goal.digits);
    case "list":
      return fragment("games");
    case "watch":
      return fragment("watch", `${goal.game}-${goal.instance}`);
  }
}

/**
 * Goes where a link, Back or Forward leads.
 * @param {State} state
 * @param {string} url
 * @param {number} now
 */
export function followAddress(state, url, now) {
  const [address, { screen }] = [parseAddress(url), state];
  const goal = goalAt(state, address, now);
  const isHere = (address.name && fragment(address.name, address.value)) === addressOf(screen.goal);
  const finished = finishedGame(screen.snapshot);
  if (goal.kind === "analysis" && finished && gameId(finished) === gameId(goal)) {
    // The player keeps their seat, for a rematch.
    screen.analysis ??= newAnalysis(finished);
  } else if (!isHere || screen.goal.kind === "invited") {
    // Another tab may have accepted the invitation since.
    return leaveFor(state, goal);
  } else if (goal.kind !== "analysis") {
    screen.analysis = null;
  }
  state.dialog = null;
  return [];
}

/**
 * @param {State} state
 * @param {Address} address
 * @param {number} now
 * @returns {Goal}
 */
function goalAt(state, { name, value }, now) {
  if (name === "games") return { kind: "list" };
  if (name === "computer") return savedGoal(state, value) ?? computerGoal(state, now);
  if (name === "standard" || name === "ultimate")
    return { kind: "analysis", variant: name, digits: value.replace(/\D/g, "") };
  if (!value) return HOME;
  if (name === "room" || name === "other") return roomGoal(state, value, name === "other");
  if (name === "seat") return savedGoal(state, value) ?? { kind: "transfer", key: value };
  if (name === "stranger")
    return { kind: "stranger", variant: value === "ultimate" ? value : "standard", key: null };
  const [game, instance] = value.split("-");
  return name === "watch" ? { kind: "watch", game: Number(game), instance } : HOME;
}

/**
 * This browser's seat in a room, or else the invitation to it.
 * @param {State} state
 * @param {string} room
 * @param {boolean} isSecond
 * @returns {Goal}
 */
export function roomGoal(state, room, isSecond) {
  const key = keyTo(state.saved, room, isSecond);
  return savedGoal(state, key ?? "") ?? { kind: "invited", room, isSecond };
}

/**
 * @param {State} state
 * @param {string} id
 * @returns {Goal | undefined}
 */
export function savedGoal({ saved }, id) {
  const game = saved.games.get(id);
  if (game?.kind === "computer") {
    const { variant, level, side, score } = game;
    return { kind: "computer", id, variant, level, side, score };
  }
  return game && { kind: "room", room: game.room, isSecond: game.isSecond, variant: null, key: id };
}

/**
 * A new game against the computer, as the player last chose it.
 * @param {State} state
 * @param {number} now
 * @returns {Goal & {kind: "computer"}}
 */
export function computerGoal(state, now) {
  const { level, side } = state.saved.settings;
  const score = { you: 0, computer: 0, draws: 0 };
  return {
    kind: "computer",
    id: now.toString(36),
    variant: chosenVariant(state),
    level,
    side,
    score,
  };
}

/**
 * @param {State} state
 * @returns {Variant}
 */
export function chosenVariant({ saved, info }) {
  return saved.settings.variant ?? info?.variant ?? "standard";
}
