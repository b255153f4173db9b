// Passes what happens in the browser to the state, and then sends, saves and draws the result.

import { alertPlayer, allowSound, enableNotifications } from "./alerts.js";
import { Connection } from "./connection.js";
import { byId, show } from "./dom.js";
import { ScreenHistory } from "./history.js";
import { trailOf } from "./state/addresses.js";
import { initial, update } from "./state/update.js";
import { BrowserStore, loadTab, saveTab } from "./storage.js";
import { acceptClick, pauseChanged } from "./taps.js";
import { Board } from "./view/board.js";
import { stepAt } from "./view/graph.js";
import { copyLink, shareLink } from "./view/link.js";
import { draw, drawCountdown } from "./view/page.js";
import { drawClock } from "./view/table.js";

/** @import {Input, ReadonlyState} from "./types.js" */

const PING_INTERVAL = 20000;

const store = new BrowserStore();
/** @type {ReadonlyState} */
const state = initial(store.load(), loadTab());
const board = new Board();
const screenHistory = new ScreenHistory((url, depth) => dispatch({ type: "address", url, depth }));
const connection = new Connection({
  opened: () => dispatch({ type: "opened" }),
  received: (message) => dispatch({ type: "message", message }),
  closed() {
    dispatch({ type: "closed", hasNetwork: navigator.onLine });
    return state.connection === "retrying";
  },
});

/** @param {Input} input */
function dispatch(input) {
  const { alert, isOpen } = state;
  connection.send(...update(state, input, Date.now()));
  // The state has let go of a socket that is logged in to another account.
  if (input.type === "saved" && isOpen && !state.isOpen) connection.close();
  if (state.connection === "connecting") connection.open();
  if (state.connection === "closed") connection.close();
  if (input.type === "tick") return;
  store.save(state.saved);
  saveTab(state);
  screenHistory.show(trailOf(state.screen));
  // The first draw pauses no control, so that a page that has just loaded takes a tap at once.
  if (byId("loading").hidden) pauseChanged(() => draw(state, board));
  else draw(state, board);
  if (state.alert && state.alert !== alert) alertPlayer(state.alert.text, state.saved.settings);
}

/**
 * @param {string | undefined} name
 * @param {string} value
 */
function act(name, value = "") {
  if (name) dispatch({ type: "action", name, value });
}

/** @param {MouseEvent} event */
function clicked(event) {
  const control = /** @type {Element} */ (event.target).closest("button, a, .switch");
  if (state.saved.settings.sound || control?.matches(".switch")) allowSound();
  // A tap on a disabled cell goes through, so that the player can be told why it is disabled.
  if (!(control instanceof HTMLElement) || control.matches('[aria-disabled="true"]:not(.cell)'))
    return;
  if (acceptClick(event, control)) act(control.dataset.action, control.dataset.value);
}

/** @param {Event} event */
async function changed({ target }) {
  const { name, type, checked, value } = /** @type {HTMLInputElement} */ (target);
  if (type !== "checkbox") return act(name, value);
  const isOn = checked && (name !== "notify" || (await enableNotifications()));
  act(name, isOn ? "on" : "off");
}

/** @param {PointerEvent} event */
function graphTouched(event) {
  const { analysis } = state.screen;
  if (analysis && event.buttons === 1) act("step", String(stepAt(event, analysis)));
}

function check() {
  if (!document.hidden) connection.check();
}

function start() {
  addEventListener("click", clicked);
  addEventListener("input", changed);
  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    act(event.submitter?.dataset.submit ?? form.dataset.action, form.querySelector("input")?.value);
  });
  byId("graph").onpointerdown = byId("graph").onpointermove = graphTouched;
  byId("copy").onclick = copyLink;
  byId("share").onclick = shareLink;
  byId("link").oncopy = () => act("sent");
  for (const dialog of document.querySelectorAll("dialog")) {
    // Escape, or Back on Android. Whether a browser sends `cancel` first varies.
    dialog.oncancel = () => act("close");
    dialog.onclose = () => !dialog.open && state.dialog?.id === dialog.id && act("close");
  }
  // A keyboard has come up.
  visualViewport?.addEventListener("resize", () => {
    const focused = document.activeElement;
    if (focused?.matches("input")) focused.scrollIntoView({ block: "nearest" });
  });

  addEventListener("storage", () => dispatch({ type: "saved", saved: store.load() }));
  // Chromium keeps the socket of a cached page open, which would leave its player in the queue.
  addEventListener("pagehide", () => {
    connection.close();
    dispatch({ type: "suspended" });
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    dispatch({ type: "saved", saved: store.load() });
    dispatch({ type: "resumed" });
  });
  addEventListener("online", check);
  addEventListener("offline", check);
  document.addEventListener("visibilitychange", check);
  setInterval(check, PING_INTERVAL);
  setInterval(() => dispatch({ type: "tick", isVisible: !document.hidden }), 1000);
  setInterval(() => {
    drawClock(state.screen);
    drawCountdown(state);
  }, 250);
  dispatch({ type: "address", url: location.href });
}

// These are the newest features that the page uses. If a browser cannot even parse the script, the
// style sheet shows the same message.
if (CSS.supports("selector(:has(a))") && window.HTMLDialogElement && "at" in []) start();
else show({ loading: false, outdated: true });
