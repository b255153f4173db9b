// What outlives a reload, and what outlives the browser. If the browser refuses storage, the page
// works without it.

/** @import {ReadonlyState, Saved, SavedGame, SavedTab, Settings} from "./types.js" */

// Each item's name has its version. Servers under different prefixes of one host share its storage.
const NAME_ITEM = `tictactoe:1:${location.pathname}`;
const ACCOUNT_ITEM = `tictactoe:account:1:${location.pathname}`;
const SETTINGS_ITEM = `tictactoe:settings:1:${location.pathname}`;
const BEATEN_ITEM = `tictactoe:beaten:1:${location.pathname}`;
/** Each game is an item of its own, so that two tabs that save at once lose no key. */
const GAME_ITEMS = `tictactoe:game:1:${location.pathname}#`;
const RECENT_ITEMS = `tictactoe:recent:1:${location.pathname}#`;
const TAB_ITEM = `tictactoe:tab:4:${location.pathname}`;

/** @type {Settings} */
const DEFAULT_SETTINGS = { variant: null, level: 3, side: "X", sound: true, notify: false };

/**
 * @template T
 * @param {() => T} access
 */
function attempt(access) {
  try {
    return access();
  } catch {}
}

export class BrowserStore {
  /**
   * The items as this tab last read or wrote them. It writes only what it has changed since.
   * @type {Map<string, string>}
   */
  #known = new Map();

  /** @returns {Saved} */
  load() {
    const read = (/** @type {string} */ item) =>
      attempt(() => JSON.parse(localStorage.getItem(item) ?? ""));
    const items = attempt(() => Object.keys(localStorage)) ?? [];
    const readAll = (/** @type {string} */ prefix) =>
      items
        .filter((item) => item.startsWith(prefix))
        .map((item) => /** @type {const} */ ([item.slice(prefix.length), read(item)]));
    const [beaten, account] = [read(BEATEN_ITEM), read(ACCOUNT_ITEM)];
    const saved = {
      name: attempt(() => localStorage.getItem(NAME_ITEM)) ?? null,
      account: typeof account?.key === "string" ? account : null,
      settings: { ...DEFAULT_SETTINGS, ...read(SETTINGS_ITEM) },
      beaten: Array.isArray(beaten) ? beaten : [],
      games: new Map(readAll(GAME_ITEMS).filter(([, game]) => isWhole(game))),
      recent: new Map(readAll(RECENT_ITEMS).filter(([, game]) => typeof game?.board === "string")),
    };
    this.#known = itemsOf(saved);
    return saved;
  }

  /** @param {Saved} saved */
  save(saved) {
    const items = itemsOf(saved);
    for (const item of this.#known.keys())
      if (!items.has(item)) attempt(() => localStorage.removeItem(item));
    for (const [item, text] of items)
      if (this.#known.get(item) !== text) attempt(() => localStorage.setItem(item, text));
    this.#known = items;
  }
}

/**
 * Whether a stored game has what is needed to draw and resume it.
 * @param {SavedGame | undefined} game
 */
function isWhole(game) {
  if (typeof game?.board !== "string") return false;
  return game.kind === "computer" ? game.score && game.moves : typeof game.room === "string";
}

/** @param {Saved} saved */
function itemsOf({ name, account, settings, beaten, games, recent }) {
  const items = new Map([
    [SETTINGS_ITEM, JSON.stringify(settings)],
    [BEATEN_ITEM, JSON.stringify(beaten)],
  ]);
  if (name) items.set(NAME_ITEM, name);
  if (account) items.set(ACCOUNT_ITEM, JSON.stringify(account));
  for (const [id, game] of games) items.set(GAME_ITEMS + id, JSON.stringify(game));
  for (const [id, game] of recent) items.set(RECENT_ITEMS + id, JSON.stringify(game));
  return items;
}

/** @returns {SavedTab | null} */
export function loadTab() {
  return attempt(() => JSON.parse(sessionStorage.getItem(TAB_ITEM) ?? "")) ?? null;
}

/**
 * A reload goes straight back to this tab's own seat or game.
 * @param {ReadonlyState} state
 */
export function saveTab({ name, screen }) {
  const { goal, snapshot, instance, receivedAt, pending, analysis, isMuted, draft } = screen;
  const kept = { goal, snapshot, instance, receivedAt, pending, analysis, isMuted, draft };
  /** @type {SavedTab} */
  const tab = { name, screen: kept };
  attempt(() => sessionStorage.setItem(TAB_ITEM, JSON.stringify(tab)));
}
