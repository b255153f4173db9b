// Joins the connection, the state and the view, and says what each button does.

import { Board } from "./board.js";
import { Connection } from "./connection.js";
import { byId, field, setText } from "./dom.js";
import { copyLink, roomInAddress, shareLink } from "./invitation.js";
import {
  closed,
  freshStateFor,
  initial,
  isPlaying,
  opened,
  play,
  received,
  request,
} from "./state.js";
import { load, saveName, saveTab } from "./storage.js";
import { drawClock } from "./table.js";
import { draw } from "./view.js";

/** @import {Goal, Mark, Message, Variant} from "./types.js" */

const PING_INTERVAL = 20000;

const state = { ...initial(), ...load() };
const board = new Board((move) => act(() => connection.send(...play(state, move))));
const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (byId(id));
let lastSaid = "";
let hasPickedVariant = false;

const connection = new Connection({
  opened: () => update(() => connection.send(...opened(state))),
  received: (message) => update(() => receive(message)),
  closed: () => update(() => closed(state)),
  silent: () =>
    update(() => {
      state.connection = "offline";
      // A game with no key cannot be rejoined, so its socket is kept in case it is only slow.
      return Boolean(state.key) || !isPlaying(state) || !state.isSynced;
    }),
});

/**
 * Changes the state, then saves and draws it.
 * @template T
 * @param {() => T} change
 */
function update(change) {
  const result = change();
  saveTab(state);
  draw(state, board);
  return result;
}

/**
 * Does what the player asked for, which also shows that they have seen the note.
 * @param {() => void} action
 */
function act(action) {
  state.note = "";
  update(action);
}

/** @param {Message} message */
function receive(message) {
  connection.send(...received(state, message, Date.now()));
  if (message.type === "info" && !hasPickedVariant) field(message.variant).checked = true;
  if (message.type === "name") saveName(message.name);
  if (message.type === "name" && message.name === field("new-name").value.trim())
    dialog("naming").close();
  // There is no game left to resign or to lose by leaving.
  if (message.type === "end") dialog("confirm").close();
  if (message.type !== "error") return;
  if (message.reason?.startsWith("chat_")) field("message").value ||= lastSaid;
  if (message.reason === "bad_room_name") Object.assign(state, freshStateFor(null));
  if (message.reason === "bad_name" && dialog("naming").open) {
    setText("name-error", state.note);
    state.note = "";
  }
}

/** @param {Goal | null} goal */
function go(goal) {
  const isAtMenu = state.connection === "online" && (!state.goal || state.goal.kind === "list");
  Object.assign(state, freshStateFor(goal));
  if (isAtMenu) return connection.send(...request(goal));
  // A new connection can get no late message about the old game. The second `quit` skips a search.
  connection.send("quit", "quit");
  reconnect();
}

function reconnect() {
  Object.assign(state, { connection: "connecting", goodbye: null });
  connection.open();
}

/**
 * Asks first if `action` would lose a game.
 * @param {string} verb
 * @param {() => void} action
 */
function giveUp(verb, action) {
  if (!isPlaying(state) || !state.game?.counts) return action();
  setText("confirm-title", `${verb} and lose this game?`);
  setText("yes", verb);
  byId("yes").onclick = () => act(action);
  dialog("confirm").showModal();
}

/** @param {number} step */
function stepTo(step) {
  state.step = step;
}

/** @returns {Variant} */
const variant = () => (field("ultimate").checked ? "ultimate" : "standard");
const join = (/** @type {string} */ room) => go({ kind: "room", room, variant: null });

/**
 * By the id or the `data-action` of a button or a form. Any other button's id is its command.
 * @type {Record<string, (source: HTMLElement) => void>}
 */
const ACTIONS = {
  friend: () => go({ kind: "room", room: "", variant: variant() }),
  stranger: () => go({ kind: "stranger", variant: variant() }),
  computer() {
    const [level, side] = [
      Number(field("strength").value),
      /** @type {Mark} */ (field("side").value),
    ];
    go({ kind: "computer", variant: variant(), level, side });
  },
  enter: () =>
    go({
      kind: "room",
      room: field("room").value.trim(),
      variant: hasPickedVariant ? variant() : null,
    }),
  list: () => go({ kind: "list" }),
  watch: ({ dataset }) => go({ kind: "watch", game: Number(dataset.game) }),
  join: () => giveUp("Leave", () => join(state.invitedTo ?? "")),
  sit: () => state.goal?.kind === "room" && join(state.goal.room),
  again: () => go(state.goal?.kind === "watch" ? { kind: "list" } : state.goal),
  level() {
    const { goal, game } = state;
    if (goal?.kind === "computer" && game?.nextLevel)
      go({ ...goal, level: game.nextLevel, side: "X" });
  },
  leave() {
    if (state.invitedTo) state.invitedTo = null;
    else giveUp("Leave", () => go(null));
  },
  resign: () => giveUp("Resign", () => connection.send("resign")),
  decline: () => connection.send("no"),
  agree() {
    if (state.goal && "variant" in state.goal) state.goal.variant = "ultimate";
    state.status = null;
    connection.send("variant ultimate");
  },
  previous: () => stepTo(state.step - 1),
  next: () => stepTo(state.step + 1),
  done: () => Object.assign(state, { review: null }),
  say() {
    if (!state.isSynced || !field("message").value.trim()) return;
    lastSaid = field("message").value;
    field("message").value = "";
    connection.send(`say ${lastSaid}`);
  },
  mute() {
    state.isMuted = !state.isMuted;
    connection.send("mute");
  },
  rename() {
    field("new-name").value = state.name ?? "";
    setText("name-error", "");
    dialog("naming").showModal();
    if (state.connection === "closed" && !state.goal) reconnect();
  },
  "save-name"() {
    setText(
      "name-error",
      state.connection === "online" ? "" : "You are not connected. Try again soon.",
    );
    connection.send(`name ${field("new-name").value}`);
  },
  rules: () => dialog("rulebook").showModal(),
  close: (button) => button.closest("dialog")?.close(),
  copy: copyLink,
  share: shareLink,
  dismiss() {},
  reconnect,
};

/** @param {HTMLElement} source */
function run(source) {
  const name = source.dataset.action || source.id;
  if (source.getAttribute("aria-disabled") === "true") return;
  act(() => (ACTIONS[name] ? ACTIONS[name](source) : connection.send(name)));
}

function readAddress() {
  const room = roomInAddress();
  state.invitedTo = state.goal?.kind === "room" && state.goal.room === room ? null : room;
}

function check() {
  if (!document.hidden) connection.check();
}

addEventListener("click", ({ target }) => {
  const button = /** @type {Element} */ (target).closest("button[data-action]");
  if (button instanceof HTMLElement) run(button);
});
addEventListener("submit", (event) => {
  event.preventDefault();
  run(/** @type {HTMLElement} */ (event.target));
});
byId("variants").onclick = () => {
  hasPickedVariant = true;
};
field("step").oninput = () => act(() => stepTo(field("step").valueAsNumber));
addEventListener("hashchange", () => update(readAddress));
addEventListener("online", check);
addEventListener("offline", check);
document.addEventListener("visibilitychange", check);
setInterval(check, PING_INTERVAL);
setInterval(() => state.game && drawClock(state.game), 250);
update(readAddress);
connection.open();
