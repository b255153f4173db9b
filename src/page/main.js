// Joins the connection, the state and the view, and says what each button does.

import { Board } from "./board.js";
import { Connection } from "./connection.js";
import { byId, field, setText } from "./dom.js";
import { copyLink, roomInAddress, shareLink } from "./invitation.js";
import { closed, freshStateFor, go, initial, isPlaying, opened, play, received } from "./state.js";
import { forgetSeat, keysTo, load, rememberSeat, saveName, saveTab } from "./storage.js";
import { drawClock } from "./table.js";
import { draw, drawCountdown } from "./view.js";

/** @import {Goal, Mark, Message, Variant} from "./types.js" */

const PING_INTERVAL = 20000;

const state = { ...initial(), ...load() };
const board = new Board((move) => act(() => connection.send(...play(state, move))));
const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (byId(id));
let lastSaid = "";
let hasPickedVariant = false;
let isSavingName = false;

const connection = new Connection({
  opened: () => update(() => connection.send(...opened(state))),
  received: (message) => update(() => receive(message)),
  closed: () => update(() => closed(state)),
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
  const { key, pendingLeaves } = state;
  connection.send(...received(state, message, Date.now()));
  if (message.type === "info" && !hasPickedVariant) field(message.variant).checked = true;
  if (message.type === "name") saveName(message.name);
  if (message.type === "name" && isSavingName) dialog("naming").close();
  if (message.type === "snapshot" && message.room && message.key && message.kept)
    rememberSeat({ room: message.room, key: message.key, isMadeUp: message.kind === "invitation" });
  // There is no game left to resign or to lose by leaving.
  if (!isPlaying(state)) dialog("confirm").close();
  if (message.type !== "error" || pendingLeaves) return;
  if (message.reason === "wrong_key") forgetSeat(key);
  if (message.reason?.startsWith("chat_")) field("message").value ||= lastSaid;
  if (message.reason === "bad_room_name") Object.assign(state, freshStateFor(null));
  if (message.reason === "bad_name" && dialog("naming").open) {
    setText("name-error", state.note);
    state.note = "";
  }
}

/**
 * @param {Goal | null} goal
 * @param {string | null} key
 */
function goTo(goal, key = null) {
  const isOnline = state.connection === "online";
  // Leaving gives up any seat but that of an invitation.
  if (isOnline && state.snapshot?.kind === "room") forgetSeat(state.key);
  const lines = go(state, goal, key);
  if (!isOnline) return reconnect();
  connection.send(...lines, ...(key && state.name ? [`name ${state.name}`] : []));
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
  const { snapshot } = state;
  // A resumed game against the computer does not count yet, but has as much to lose.
  const hasBegun = snapshot?.counts || (snapshot?.level && snapshot.moves.length > 1);
  const isKept = verb === "Leave" && snapshot?.kind === "invitation" && snapshot.kept;
  if (!isPlaying(state) || !hasBegun || isKept) return action();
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

/**
 * Takes this browser's first or second seat in the room of a link, or else whatever its name gives.
 * @param {number} index
 */
function acceptInvitation(index) {
  const room = state.invitedTo ?? "";
  giveUp("Leave", () => goTo({ kind: "room", room, variant: null }, keysTo(room)[index]));
}

/**
 * By the id or the `data-action` of a button or a form. Any other button's id is its command.
 * @type {Record<string, (source: HTMLElement) => void>}
 */
const ACTIONS = {
  friend: () => goTo({ kind: "room", room: "", variant: variant() }),
  stranger: () => goTo({ kind: "stranger", variant: variant() }),
  computer() {
    const [level, side] = [
      Number(field("strength").value),
      /** @type {Mark} */ (field("side").value),
    ];
    goTo({ kind: "computer", variant: variant(), level, side });
  },
  enter() {
    const room = field("room").value.trim();
    goTo({ kind: "room", room, variant: hasPickedVariant ? variant() : null }, keysTo(room)[0]);
  },
  list: () => goTo({ kind: "list" }),
  watch: ({ dataset }) =>
    goTo({ kind: "watch", game: Number(dataset.game), instance: state.info?.instance }),
  join: () => acceptInvitation(0),
  "join-as-other": () => acceptInvitation(1),
  sit: () => state.goal?.kind === "room" && goTo({ ...state.goal, variant: null }),
  again() {
    const { goal, snapshot } = state;
    if (goal?.kind === "watch") goTo({ kind: "list" });
    else if (snapshot?.kind === "invitation") goTo({ kind: "room", room: "", variant: variant() });
    else goTo(goal);
  },
  rematch() {
    const { goal } = state;
    if (goal?.kind !== "computer") return connection.send("rematch");
    // The server's rematch would start from the position at which the game was resumed.
    connection.send(`bot ${goal.variant} ${goal.level} ${goal.side === "X" ? "O" : "X"}`);
  },
  level() {
    const { goal, snapshot } = state;
    if (goal?.kind === "computer" && snapshot?.next_level)
      goTo({ kind: "computer", variant: goal.variant, level: snapshot.next_level, side: "X" });
  },
  leave() {
    if (state.invitedTo) state.invitedTo = null;
    else giveUp("Leave", () => goTo(null));
  },
  resign: () => giveUp("Resign", () => connection.send("resign")),
  decline: () => connection.send("no"),
  agree() {
    const offered = state.snapshot?.variant_offer?.variant;
    if (!offered) return;
    if (state.goal && "variant" in state.goal) state.goal.variant = offered;
    connection.send(`variant ${offered}`);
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
    isSavingName = false;
    dialog("naming").showModal();
    if (state.connection === "closed" && !state.goal) reconnect();
  },
  "save-name"() {
    setText(
      "name-error",
      state.connection === "online" ? "" : "You are not connected. Try again soon.",
    );
    isSavingName = true;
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
setInterval(() => {
  drawClock(state);
  drawCountdown(state);
}, 250);
update(readAddress);
connection.open();
