// The address of each screen, and where each address leads.

import { fragment, parseAddress } from "../address.js";
import { mustLogIn, useKey } from "./account.js";
import { gameId, newAnalysis } from "./analysis.js";
import { recentGames } from "./games.js";
import { computerGoal, go, HOME, leaveFor, roomGoal, savedGoal } from "./navigation.js";
import { finishedGame, isPlaying } from "./screen.js";

/** @import {Address} from "../address.js" */
/** @import {GameLink, Goal, Screen, State} from "../types.js" */

const gameAddress = (/** @type {GameLink} */ { variant, digits }) => fragment(variant, digits);

/**
 * The addresses from the first screen to the present one, which are the entries of the history.
 * @param {Screen} screen
 */
export function trailOf(screen) {
  const { goal, analysis } = screen;
  if (goal.kind === "home") return [""];
  return [
    "",
    ...(goal.kind === "watch" ? [fragment("games")] : []),
    ...(goal.kind === "analysis" && goal.isPast ? [fragment("history")] : []),
    ...(goal.kind === "computer" && goal.review ? [gameAddress(goal.review)] : []),
    addressOf(screen),
    ...(analysis && goal.kind !== "analysis" ? [gameAddress(analysis)] : []),
  ];
}

/** @param {Screen} screen */
function addressOf({ goal, snapshot, analysis }) {
  switch (goal.kind) {
    case "home":
      return "";
    case "invited":
    case "room":
      return fragment(goal.isSecond ? "other" : "room", goal.room);
    // The key stays out of the address and the history.
    case "transfer":
      return fragment("seat");
    // With its variant, the address joins the queue. A game's address must not do that.
    case "stranger":
      return fragment("stranger", snapshot ? "" : goal.variant);
    case "computer":
      return fragment("computer", goal.id);
    case "analysis":
      return gameAddress(analysis ?? goal);
    case "list":
      return fragment("games");
    case "standings":
    case "history":
      return fragment(goal.kind);
    case "watch":
      return fragment("watch", `${goal.game}-${goal.instance}`);
  }
}

/**
 * Goes where a link, Back or Forward leads.
 * @param {State} state
 * @param {string} url
 * @param {number} now
 * @param {number} [depth] Of the entry in the history.
 */
export function followAddress(state, url, now, depth) {
  const [address, { screen }] = [parseAddress(url), state];
  if (address.name === "login") return followLogin(state, address.value);
  const goal = goalAt(state, address, now);
  const isHere = (address.name && fragment(address.name, address.value)) === addressOf(screen);
  const finished = finishedGame(screen.snapshot);
  const review = screen.goal.kind === "computer" && depth === 1 && screen.goal.review;
  if (review && goal.kind === "analysis") {
    const lines = go(state, goal);
    state.screen.analysis = { ...review, wantedMoves: null, isRecordAsked: false };
    return lines;
  }
  if (goal.kind === "analysis" && finished && gameId(finished) === gameId(goal)) {
    // The player keeps their seat, for a rematch.
    screen.analysis ??= newAnalysis(finished, screen.snapshot ?? {});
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
 * Logs in with the key of a link, but asks first if that would replace an account or end a game.
 * @param {State} state
 * @param {string} key
 */
export function followLogin(state, key) {
  const saved = state.saved.account?.key;
  if (key === saved && state.account) return leaveFor(state, HOME);
  const isHarmless = (!saved || key === saved) && !isPlaying(state.screen);
  if (isHarmless || mustLogIn(state)) return useKey(state, key);
  state.dialog = { id: "confirm", question: "login", key };
  return [];
}

/**
 * @param {State} state
 * @param {Address} address
 * @param {number} now
 * @returns {Goal}
 */
export function goalAt(state, { name, value }, now) {
  if (name === "games") return { kind: "list" };
  if (name === "standings" || name === "history") return { kind: name, page: 1 };
  if (name === "computer") return savedGoal(state, value) ?? computerGoal(state, now);
  if (name === "standard" || name === "ultimate") {
    // A link to a game that the player has had is most likely about that one.
    const isSame = (/** @type {string} */ id) => id.split("&")[0] === `${name}=${value}`;
    const { you, level } = recentGames(state.saved).find(([id]) => isSame(id))?.[1] ?? {};
    return { kind: "analysis", variant: name, digits: value, players: { you, level } };
  }
  if (!value) return HOME;
  if (name === "room" || name === "other") return roomGoal(state, value, name === "other");
  if (name === "seat") return savedGoal(state, value) ?? { kind: "transfer", key: value };
  if (name === "stranger")
    return { kind: "stranger", variant: value === "ultimate" ? value : "standard", key: null };
  const [game, instance] = value.split("-");
  return name === "watch" ? { kind: "watch", game: Number(game), instance } : HOME;
}
