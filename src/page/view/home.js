// The first screen, and the list of games to watch.

import {
  byId,
  create,
  createButton,
  enable,
  field,
  setRows,
  setText,
  setTextOf,
  setValue,
  show,
} from "../dom.js";
import { awaitsYou, listedGames, recentGames } from "../state/games.js";
import { chosenVariant } from "../state/navigation.js";
import { opponentOf } from "../state/screen.js";
import { dayText, isolated, nameOf, newMessages, STANDINGS } from "../words.js";
import { drawPeople, ownGameRow } from "./account.js";

/** @import {Peek, ReadonlyState, RecentGame, SavedGame, Standing} from "../types.js" */

/** More would push the ways to start a game off a phone's screen. */
const GAMES_SHOWN = 3;
const LEVEL_WORDS = ["easy", "", "medium", "", "", "", "", "hard"];

/** @param {ReadonlyState} state */
export function drawHome(state) {
  const { saved, screen } = state;
  const variant = chosenVariant(state);
  field(variant).checked = true;
  setValue("strength", saved.settings.level);
  setValue("side", saved.settings.side);
  for (const [index, option] of [...byId("strength").children].entries()) {
    const word = saved.beaten.includes(`${variant} ${index + 1}`) ? "beaten" : LEVEL_WORDS[index];
    setTextOf(option, `Level ${index + 1}${word && `, ${word}`}`);
  }
  const games = listedGames(state).map(([id, game]) => {
    const peek = state.connection === "online" ? screen.peeks[id] : undefined;
    return { id, game, news: newsOf(game, peek) };
  });
  const shown = games.filter(
    ({ game, news }, at) => screen.showsAllGames || at < GAMES_SHOWN || awaitsYou(game) || news,
  );
  // A seat that has just joined the account may still have its row as a guest's.
  const rooms = games.map(({ game }) => "room" in game && game.standing !== "expired" && game.room);
  const mine =
    (state.account && screen.games?.mine?.filter((it) => !rooms.includes(it.room))) || [];
  const mineShown = mine.filter(
    ({ status, unread }, at) =>
      screen.showsAllGames ||
      at + shown.length < GAMES_SHOWN ||
      awaitsYou({ standing: status }) ||
      unread,
  );
  const total = games.length + mine.length;
  show({ own: total, "all-games": shown.length + mineShown.length < total });
  setText("all-games", `Show all ${total}`);
  setRows("account-games", mineShown, ownGameRow);
  drawPeople(state);
  setRows("own-games", shown, savedGameRow);
  const recent = recentGames(saved);
  const latest = screen.showsAllGames ? recent : recent.slice(0, GAMES_SHOWN);
  show({ "all-recent": latest.length < recent.length });
  setText("all-recent", `Show all ${recent.length}`);
  setRows("recent-games", latest, ([id, game]) => recentGameRow(id, game));
}

/**
 * @param {string} id
 * @param {RecentGame} game
 */
function recentGameRow(id, game) {
  const { standing, variant, board, changedAt } = game;
  const title = gameTitle(game);
  const day = dayText(changedAt);
  return gameRow(
    choiceRow("recent", id, board, title, standing, `, ${variant}, ${day}`),
    "forget",
    title,
  );
}

/**
 * The button of a game in a list, which does the action `name` with `value`.
 * @param {string} name
 * @param {string | number} value
 * @param {string} board
 * @param {string} title
 * @param {Standing} standing
 * @param {string} details
 */
export function choiceRow(
  name,
  value,
  board,
  title,
  standing,
  details,
  news = "",
  isDue = awaitsYou({ standing }),
) {
  const state = create(isDue ? "b" : "span", "", STANDINGS[standing]);
  const text = create("span", "", title, " ", create("small", "", state, details));
  if (news) text.append(" ", create("small", "", create("b", "", news)));
  return createButton("choice", name, value, thumbnail(board), text);
}

/**
 * @param {HTMLElement} open
 * @param {string} removal The action that removes the game that `open` opens.
 * @param {string} title
 */
function gameRow(open, removal, title) {
  const remove = createButton("remove", removal, open.dataset.value ?? "", "×");
  remove.setAttribute("aria-label", `Remove: ${title}`);
  return create("li", "", open, remove);
}

/**
 * What waits in a room, besides its game.
 * @param {SavedGame} game
 * @param {Peek | undefined} peek
 */
function newsOf({ isMuted }, peek) {
  const [now, unread] = [peek?.snapshot, !isMuted && peek?.unread];
  const isHere =
    now?.connected.includes(opponentOf(now)) && !now.connected.includes(now.you ?? "X");
  const chat = unread && newMessages(unread);
  return [isHere && "They are here", chat].filter(Boolean).join(", ");
}

/** @param {{id: string, game: SavedGame, news: string}} row */
function savedGameRow({ id, game, news }) {
  const { standing, variant } = game;
  const title = gameTitle(game);
  const open = choiceRow(
    "resume",
    id,
    game.board,
    title,
    standing,
    `, ${variant}`,
    news,
    awaitsYou(game),
  );
  enable(open, standing !== "expired");
  return gameRow(open, "remove", title);
}

/** @param {SavedGame | RecentGame} game */
function gameTitle(game) {
  if ("level" in game && game.level) return `Computer, level ${game.level}`;
  if (game.opponent) return `Against ${game.isMuted ? "a muted player" : isolated(game.opponent)}`;
  if (!("room" in game)) return "";
  // The first words of its link tell one invitation from another.
  return game.kind === "room"
    ? `Room ${isolated(game.room)}`
    : `Invitation ${game.room.split("-", 2).join("-")}`;
}

/** @param {string} board */
export function thumbnail(board) {
  const grid = (/** @type {Element[]} */ parts) => create("span", "thumbnail", ...parts);
  const cells = [...board].map((mark) => create("i", mark === "_" ? "" : mark));
  if (cells.length <= 9) return grid(cells);
  return grid(Array.from({ length: 9 }, (_, index) => grid(cells.slice(index * 9, index * 9 + 9))));
}

/** @param {ReadonlyState} state */
export function drawList({ screen: { games }, connection }) {
  // A list from before the connection was lost may no longer be true.
  const current = connection === "online" ? games : null;
  show({ "no-games": current?.total === 0 });
  const rows = current?.games ?? [];
  const hasMore = current && current.total > rows.length;
  setText(
    "more-games",
    hasMore ? `These are the newest ${rows.length} of ${current.total} games.` : "",
  );
  setRows("games", rows, ({ game, variant, x, o, registered }) => {
    const names = [nameOf(x, registered?.includes("X")), nameOf(o, registered?.includes("O"))];
    const [first, second] = names.map((name) => create("bdi", "name", name ?? ""));
    const kind = create("small", "", variant);
    return createButton("choice", "watch", game, first, " against ", second, " ", kind);
  });
}
