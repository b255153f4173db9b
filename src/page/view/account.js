// What an account adds to the first screen, and the screens of the standings and the history.

import { byId, create, createButton, enable, field, setRows, setText, show } from "../dom.js";
import { chosenVariant } from "../state/navigation.js";
import { opponentOf } from "../state/screen.js";
import { dayText, isolated, nameOf, newMessages } from "../words.js";
import { choiceRow } from "./home.js";

/** @import {OwnGame, PastGame, ReadonlyState} from "../types.js" */

/** @param {ReadonlyState} state */
export function drawPeople({ screen: { who }, account, name, connection }) {
  const online = connection === "online" && account ? (who?.accounts ?? []) : [];
  const others = online.filter((it) => it.name !== account);
  show({
    people: who && account,
    alone: !others.length,
    history: account,
    offer: name && !account,
  });
  setText("offer-text", `You are ${isolated(name)}, a guest.`);
  byId("keep").dataset.value = name ?? "";
  setRows("online", others, ({ name, playing }) => {
    const button = createButton("", "challenge", name, "Challenge");
    button.setAttribute("aria-label", `Challenge ${name}`);
    const text = create("span", "", create("bdi", "name", name), playing ? " is playing" : "");
    return create("li", "person", text, button);
  });
}

/** @param {number} ms */
function duration(ms) {
  if (ms % 60_000) return `${ms / 1000} s`;
  return ms % 3_600_000 ? `${ms / 60_000} min` : `${ms / 3_600_000} h`;
}

/** @param {OwnGame} game */
export function ownGameRow({
  room,
  status,
  opponent,
  registered,
  variant,
  board,
  unread,
  ms_per_move,
}) {
  const [isChallenge, who] = [status === "challenged", isolated(nameOf(opponent, registered))];
  const title = isChallenge ? `${who} challenges you` : opponent ? `Against ${who}` : "Invitation";
  const clock = ms_per_move ? `, ${duration(ms_per_move)} a move` : "";
  const news = unread ? newMessages(unread) : "";
  const open = choiceRow("open-own", room, board, title, status, `, ${variant}${clock}`, news);
  if (status !== "challenged" && status !== "sent") return create("li", "", open);
  const refuse = createButton("", "refuse", room, isChallenge ? "Decline" : "Take back");
  return create("li", "", open, refuse);
}

/** @param {ReadonlyState} state */
export function drawResults(state) {
  const { goal, results } = state.screen;
  const [isHistory, variant] = [goal.kind === "history", chosenVariant(state)];
  const { rows = [], own, games = [], page = 1, pages = 1 } = results ?? {};
  const isEmpty = results && !rows.length && !games.length;
  const none = isHistory
    ? "You have finished no game against a person."
    : "No two accounts have played this game yet.";
  setText("results-title", isHistory ? "Your history" : "Standings");
  setText("no-results", isEmpty ? none : "");
  field("ranked").value = variant;
  show({ ranked: !isHistory, ranking: rows.length, pager: pages > 1 });
  for (const [id, to] of /** @type {const} */ ([
    ["earlier", page - 1],
    ["later", page + 1],
  ])) {
    byId(id).dataset.value = String(to);
    enable(byId(id), to >= 1 && to <= pages);
  }
  const all = own && rows.every((it) => it.place !== own.place) ? [...rows, own] : rows;
  setRows("ranks", all, ({ place, name, rating, won, drawn, lost }) => {
    const cells = [place, isolated(name), rating, won, drawn, lost].map((it) =>
      create("td", "", `${it}`),
    );
    return create("tr", name === state.account ? "name" : "", ...cells);
  });
  setRows("past-games", [...games.entries()], pastGameRow);
}

/** @param {[number, PastGame]} row */
function pastGameRow([index, game]) {
  const { you, winner, variant, board, ended, registered } = game;
  const other = opponentOf(game);
  const who = isolated(nameOf(other === "X" ? game.x : game.o, registered.includes(other)));
  const standing = winner ? (winner === you ? "won" : "lost") : "drawn";
  const day = dayText(ended);
  return create(
    "li",
    "",
    choiceRow("past", index, board, `Against ${who}`, standing, `, ${variant}, ${day}`),
  );
}
