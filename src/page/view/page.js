// Draws the state: chooses the screen, and fills in what all screens have.

import { byId, setText, setTextOf, show } from "../dom.js";
import { chosenName } from "../headlines.js";
import { mustLogIn } from "../state/account.js";
import { hasCoach } from "../state/analysis.js";
import { awaitsYou, listedGames, standingOf } from "../state/games.js";
import { isAtMenu } from "../state/screen.js";
import {
  countdownText,
  goodbyeText,
  NOT_SAVED,
  nameOf,
  SERVER_STOPPING,
  WARNINGS,
} from "../words.js";
import { drawResults } from "./account.js";
import { drawAnalysis } from "./analysis.js";
import { drawDialogs } from "./dialogs.js";
import { drawHome, drawList } from "./home.js";
import { drawTable } from "./table.js";
import { drawInvited, drawWaiting } from "./waiting.js";

/** @import {Board} from "./board.js" */
/** @import {ReadonlyState, Screen} from "../types.js" */

const SECTIONS = ["home", "login", "invited", "waiting", "list", "results", "table"];
/** The parts of a game's screen that the analysis board does without. */
const GAME_PARTS = ["players", "buttons", "chat", "log", "chat-note"];
// biome-ignore lint/suspicious/noControlCharactersInRegex: a host may colour the message for terminals.
const COLOURS = /\x1b\[[\d;]*m/g;
const ICON = byId("icon").getAttribute("href") ?? "";
const ICON_WITH_DOT = ICON.replace("</svg>", "<circle cx='24' cy='8' r='8' fill='red'/></svg>");
/** @type {Record<string, string>} */
const TITLE_PREFIXES = {
  your_turn: "Your turn! ",
  offered: "Rematch? ",
  awaited: "Waiting for you! ",
  challenged: "A challenge! ",
};

/**
 * @param {ReadonlyState} state
 * @param {Board} board
 */
export function draw(state, board) {
  const { snapshot, analysis } = state.screen;
  const section = mustLogIn(state) ? "login" : sectionOf(state.screen);
  const focused = document.activeElement;
  const isNew = byId(section).hidden;
  show({
    ...Object.fromEntries(SECTIONS.map((id) => [id, id === section])),
    loading: false,
    leave: section !== "home" && section !== "login",
    rename: section !== "login",
    ...Object.fromEntries(GAME_PARTS.map((id) => [id, !analysis])),
    summary: analysis,
    stepper: analysis,
    tools: analysis,
  });
  document.body.classList.toggle("no-coach", !hasCoach(state));
  setText("rename", ownName(state) ?? "Name");
  // A field of the first screen keeps its text only until that has led somewhere.
  if (snapshot || analysis?.record || section === "invited")
    for (const form of byId("home").querySelectorAll("form")) form.reset();
  // The next user of this browser must not find the key there.
  if (state.account) byId("login").querySelector("form")?.reset();
  const motd = state.info?.motd?.replace(COLOURS, "") ?? "";
  for (const box of document.querySelectorAll(".motd")) setTextOf(box, motd);
  drawBanner(state);
  drawTitle(state);
  let news = "";
  if (section === "home") drawHome(state);
  if (section === "list") drawList(state);
  if (section === "results") drawResults(state);
  if (section === "invited") news = drawInvited(state);
  if (section === "waiting") news = drawWaiting(state);
  if (section === "table" && analysis) news = drawAnalysis(state, analysis, board);
  else if (section === "table" && snapshot) news = drawTable(state, snapshot, board);
  setText("announcer", news);
  drawDialogs(state);
  if (isNew) byId("screens").scrollTo(0, 0);
  if (!focused?.isConnected || focused.closest(isNew ? "[hidden], dialog" : "[hidden]"))
    byId(section).querySelector("h2")?.focus({ preventScroll: true });
}

/**
 * A seat that came by its private link has a name of its own.
 * @param {ReadonlyState} state
 */
function ownName({ screen: { snapshot }, name, account }) {
  if (account) return nameOf(account, true);
  return snapshot?.room && snapshot.key ? chosenName(snapshot, snapshot.you) : name;
}

/** @param {Screen} screen */
function sectionOf({ goal: { kind }, snapshot }) {
  if (kind === "invited" || kind === "transfer") return "invited";
  if (kind === "home" || kind === "list") return kind;
  if (kind === "standings" || kind === "history") return "results";
  return snapshot?.game || kind === "analysis" ? "table" : "waiting";
}

/**
 * The tab's title and icon say whether the player is waited for.
 * @param {ReadonlyState} state
 */
function drawTitle(state) {
  const { goal, snapshot, games } = state.screen;
  const mine = games?.mine?.map((it) => ({ standing: it.status })) ?? [];
  const listed =
    goal.kind === "home"
      ? [...listedGames(state).map(([, it]) => it), ...mine].find(awaitsYou)
      : undefined;
  const prefix =
    TITLE_PREFIXES[(snapshot?.you ? standingOf(snapshot) : listed?.standing) ?? ""] ?? "";
  const title = `${prefix}Tic-tac-toe`;
  if (document.title === title) return;
  document.title = title;
  byId("icon").setAttribute("href", prefix ? ICON_WITH_DOT : ICON);
}

/** @param {ReadonlyState} state */
function drawBanner(state) {
  const { connection, goodbye, hasNetwork, note, screen } = state;
  // After these goodbyes, the page connects again when it needs to.
  const reason = goodbye?.reason ?? "";
  const isExpected =
    ["once", "no_login"].includes(reason) || (reason === "idle" && isAtMenu(screen));
  const isClosed = connection === "closed" && !isExpected;
  const unreachable = hasNetwork ? "The server cannot be reached." : "You are offline.";
  const cause = goodbye ? goodbyeText(goodbye, screen.snapshot) : unreachable;
  const outage = isClosed ? cause : connection === "retrying" ? `${cause} Reconnecting…` : "";
  const stopping = countdownText(state, Date.now()) && SERVER_STOPPING;
  const problem = outage || stopping || WARNINGS[screen.status ?? ""];
  const isUnsaved = screen.snapshot?.you && screen.snapshot.saved === false;
  const text = problem || note || (isUnsaved ? NOT_SAVED : "");
  setText("banner-text", text);
  drawCountdown(state);
  show({ banner: text, reconnect: isClosed, dismiss: note && !problem });
}

/**
 * This has an element of its own, so that a screen reader does not announce every second.
 * @param {ReadonlyState} state
 */
export function drawCountdown(state) {
  setText("countdown", countdownText(state, Date.now()));
}
