// What outlives a reload. A browser may refuse storage, and the page then works without it.

/** @import {State} from "./types.js" */

// Servers under different prefixes of one host share its storage.
const ITEM = `tictactoe:1:${location.pathname}`;

/** @returns {Partial<State>} */
export function load() {
  try {
    const saved = JSON.parse(sessionStorage.getItem(ITEM) ?? "{}");
    return { name: localStorage.getItem(ITEM), ...saved };
  } catch {
    return {};
  }
}

/**
 * A seat belongs to one tab, so that two tabs can play each other.
 * @param {State} state
 */
export function saveTab({ goal, key, game, chat, isMuted, name }) {
  try {
    sessionStorage.setItem(ITEM, JSON.stringify({ goal, key, game, chat, isMuted, name }));
  } catch {}
}

/** @param {string} name */
export function saveName(name) {
  try {
    localStorage.setItem(ITEM, name);
  } catch {}
}
