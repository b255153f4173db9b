// Draws the state: chooses the screen, and fills in all but that of a game.

import { byId, create, setText, show } from "./dom.js";
import { drawInvitation, setRoomInAddress } from "./invitation.js";
import { isPlaying } from "./state.js";
import { keysTo } from "./storage.js";
import { drawTable } from "./table.js";
import {
  countdownText,
  detail,
  goodbyeText,
  isOffered,
  NOT_SAVED,
  SERVER_STOPPING,
  waitingDetail,
} from "./words.js";

/** @import {Board} from "./board.js" */
/** @import {Games, Listing, State} from "./types.js" */

const SCREENS = ["home", "invited", "waiting", "list", "table"];
// biome-ignore lint/suspicious/noControlCharactersInRegex: a host may colour the message for terminals.
const COLOURS = /\x1b\[[\d;]*m/g;

/** @type {Games | null} */
let drawnGames = null;

/**
 * @param {State} state
 * @param {Board} board
 */
export function draw(state, board) {
  const { goal, snapshot, info, invitedTo } = state;
  const screen = screenOf(state);
  const focused = document.activeElement;
  const isNewScreen = byId(screen).hidden;
  show({
    ...Object.fromEntries(SCREENS.map((id) => [id, id === screen])),
    loading: false,
    leave: screen !== "home",
  });
  setText("rename", state.name ?? "Name");
  setText("motd", info?.motd?.replace(COLOURS, "") ?? "");
  if (invitedTo) drawInvited(invitedTo);
  setRoomInAddress(invitedTo ?? ((goal?.kind === "room" && goal.room) || null));
  drawBanner(state);
  if (screen === "list") drawList(state);
  const news = snapshot?.game
    ? drawTable(state, snapshot, board)
    : screen === "waiting"
      ? drawWaiting(state)
      : "";
  setText("announcer", news);
  const isYourTurn = isPlaying(state) && snapshot?.turn === snapshot?.you;
  const call = isYourTurn ? "Your turn! " : snapshot && isOffered(snapshot) ? "Rematch? " : "";
  document.title = `${call}Tic-tac-toe`;
  if (isNewScreen) scrollTo(0, 0);
  if (focused?.closest("[hidden]")) byId(screen).querySelector("h2")?.focus();
}

/** @param {State} state */
function screenOf({ invitedTo, goal, snapshot }) {
  if (invitedTo) return "invited";
  if (!goal) return "home";
  if (snapshot?.game) return "table";
  return goal.kind === "list" ? "list" : "waiting";
}

/** @param {State} state */
function drawBanner(state) {
  const { connection, goodbye, goal, note, snapshot } = state;
  // On the first screen, and after a server's only game, the next button connects again.
  const isExpected = goodbye?.reason === "once" || (goodbye?.reason === "idle" && !goal);
  const isClosed = connection === "closed" && !isExpected;
  const cause = goodbye ? goodbyeText(goodbye, snapshot) : "You are offline.";
  const outage = isClosed ? cause : connection === "offline" ? `${cause} Reconnecting…` : "";
  const problem = outage || (countdownText(state, Date.now()) && SERVER_STOPPING);
  const isUnsaved = snapshot?.you && snapshot.saved === false;
  const text = problem || note || (isUnsaved ? NOT_SAVED : "");
  setText("banner-text", text);
  drawCountdown(state);
  show({ banner: text, reconnect: isClosed, dismiss: note && !problem });
}

/**
 * This has an element of its own, so that a screen reader does not announce every second.
 * @param {State} state
 */
export function drawCountdown(state) {
  setText("countdown", countdownText(state, Date.now()));
}

/** @param {string} room */
function drawInvited(room) {
  const hasSeat = keysTo(room).length > 0;
  setText("invited-title", hasSeat ? "You have a seat in this game" : "You are invited to a game");
  setText("invited-room", room);
  setText("join", hasSeat ? "Return to your seat" : "Play");
  show({ "join-as-other": hasSeat });
}

/** @param {State} state */
function drawWaiting(state) {
  const { goal, info, snapshot } = state;
  const room = snapshot?.you ? snapshot.room : null;
  const search = goal?.kind === "stranger" ? "Looking for an opponent" : "One moment";
  const title = room ? "Waiting for your friend" : snapshot ? "No game just now" : search;
  const text = detail(state) || (snapshot ? waitingDetail(snapshot) : "");
  setText("waiting-title", title);
  setText("waiting-detail", text);
  show({
    invitation: room && info,
    queue: goal?.kind === "stranger",
    "sit-now": !room && snapshot?.may_join,
  });
  if (room && info) drawInvitation(room, info);
  return `${title}. ${text}`;
}

/** @param {State} state */
function drawList({ games, isMuted }) {
  show({ "no-games": games?.total === 0 });
  if (games === drawnGames) return;
  const row = (/** @type {Listing} */ { game, variant, x, o }) => {
    const [first, second] = (isMuted ? ["X", "O"] : [x, o]).map((name) => create("bdi", "", name));
    const button = create(
      "button",
      "choice",
      first,
      " against ",
      second,
      create("small", "", variant),
    );
    Object.assign(button.dataset, { action: "watch", game });
    return button;
  };
  byId("games").replaceChildren(...(games?.games.map(row) ?? []));
  drawnGames = games;
}
