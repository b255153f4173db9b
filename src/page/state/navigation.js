// Going from one screen to another.

import { fragment } from "../address.js";
import { keyTo, leaveSeat } from "./games.js";
import { isPlaying, newScreen } from "./screen.js";

/** @import {Goal, State, Variant} from "../types.js" */

/** @type {Goal} */
export const HOME = { kind: "home" };

/**
 * The commands that ask for the goal, as near as they can to where the player was.
 * @param {State} state
 */
export function request(state) {
  const { goal, snapshot } = state.screen;
  if ((goal.kind === "room" || goal.kind === "stranger") && goal.key) return [`back ${goal.key}`];
  if (snapshot?.result?.reason === "missed") return [`peek game ${snapshot.game}`];
  // After a game, only a tap starts another.
  if (snapshot?.result && (snapshot.you || goal.kind === "watch")) return [];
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
      if (goal.isOwn) return [`resume ${fragment("room", goal.room)}`];
      if (!goal.room && goal.opponent)
        return [`challenge ${goal.opponent}* ${chosenVariant(state)}`];
      return [...(goal.variant ? [`variant ${goal.variant}`] : []), `room ${goal.room}`];
    case "stranger":
      return [`play ${goal.variant}`];
    case "computer": {
      // Another tab may have played on since this one's snapshot.
      const game = state.saved.games.get(goal.id);
      const { moves = [], side } =
        game?.kind === "computer"
          ? game
          : { moves: snapshot?.moves ?? goal.opening, side: goal.side };
      return [`bot ${goal.variant} ${goal.level} ${side}${moves.length ? ` from ${moves}` : ""}`];
    }
    case "list":
      return ["games"];
    case "standings":
      return [`standings ${chosenVariant(state)} ${goal.page}`];
    case "history":
      return [`history ${goal.page}`];
    case "watch":
      return [`watch ${goal.game}`];
  }
}

/**
 * The lines that bring a connection at the menu to the goal.
 * @param {State} state
 */
export function enter(state) {
  const { name, screen, saved } = state;
  const naming = name && !state.account ? [`name ${name}`] : [];
  // Only the answer to `info` shows whether a number still means the same game.
  if (screen.goal.kind === "watch") return naming;
  const lines = request(state);
  if (!("key" in screen.goal && lines[0]?.startsWith("back"))) return [...naming, ...lines];
  // A key brings back the seat's own name, unless the player has changed theirs since.
  const seat = saved.games.get(screen.goal.key ?? "");
  return seat && "tabName" in seat && seat.tabName !== name ? [...lines, ...naming] : lines;
}

/**
 * Sets a new goal, and returns the lines that leave the old one and ask for it.
 * @param {State} state
 * @param {Goal} goal
 */
export function go(state, goal) {
  if (state.isOpen) leaveSeat(state);
  state.screen = newScreen(goal);
  state.dialog = null;
  state.askedAt.clear();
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
  const { screen, goodbye } = state;
  // The tab that took the game may have changed its side and its score.
  if (goodbye?.reason === "replaced" && screen.goal.kind === "computer")
    screen.goal = savedGoal(state, screen.goal.id) ?? screen.goal;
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
  const isPlayingHere = isPlaying(state.screen) && state.goodbye?.reason !== "replaced";
  if (!isPlayingHere || !snapshot?.counts || isKept) return go(state, goal);
  state.dialog = { id: "confirm", question: "leave", goal };
  return [];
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
    const { variant, level, side, score, given = 0 } = game;
    return { kind: "computer", id, variant, level, side, score, given };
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
    given: 0,
  };
}

/**
 * @param {State} state
 * @returns {Variant}
 */
export function chosenVariant({ saved, info }) {
  return saved.settings.variant ?? info?.variant ?? "standard";
}
