// The dialogs, of which the state has one open at most.

import { fragment } from "../address.js";
import { markOf } from "../advice.js";
import { notificationPermission } from "../alerts.js";
import { byId, field, setText, setValue, show } from "../dom.js";
import { shownPosition } from "../state/analysis.js";
import { isRunning } from "../state/games.js";
import { isPlaying } from "../state/screen.js";
import { isolated } from "../words.js";
import { drawLink, roomLink } from "./link.js";

/** @import {Dialog, ReadonlyState} from "../types.js" */

/** @type {Record<string, string>} */
const NOTIFICATION_NOTES = {
  denied: "Notifications are blocked in this browser's settings for the site.",
  unavailable: "Notifications need HTTPS, and on an iPhone the page on the home screen.",
};

const SHARING_TITLES = {
  room: "Send them the link",
  seat: "Continue on another device",
  game: "Share this game",
  account: "Continue on another device",
};

/** @param {ReadonlyState} state */
export function drawDialogs(state) {
  const { dialog } = state;
  if (dialog?.id === "confirm") drawQuestion(state, dialog);
  if (dialog?.id === "naming") setText("name-error", dialog.error);
  if (dialog?.id === "profile") setText("profile-title", `You are ${isolated(state.account)}`);
  if (dialog?.id === "options") drawOptions(state);
  if (dialog?.id === "setup") {
    setText("setup-turn", `${markOf((shownPosition(state)?.step ?? 0) + 1)} moves next.`);
    setValue("setup-side", dialog.side);
    setValue("setup-level", dialog.level);
  }
  if (dialog?.id === "sharing") drawSharing(state, dialog);
  const elements = [...document.querySelectorAll("dialog")];
  for (const element of elements) if (element.id !== dialog?.id) element.close();
  const wanted = elements.find((element) => element.id === dialog?.id);
  // A dialog would cover the banner, and keep it from a screen reader.
  const parent = wanted ?? document.body;
  if (byId("banner").parentElement !== parent) parent.append(byId("banner"));
  if (!wanted || wanted.open) return;
  field("new-name").value = state.name ?? "";
  wanted.showModal();
}

/**
 * @param {ReadonlyState} state
 * @param {Dialog & {id: "confirm"}} dialog
 */
function drawQuestion({ screen, saved }, dialog) {
  const [{ snapshot }, name] = [screen, isolated(saved.account?.name ?? "")];
  const lost = `Only its private link leads back to ${name}.`;
  const game = dialog.question === "remove" ? saved.games.get(dialog.game) : undefined;
  const [title, no, yes] = {
    leave: ["Leave and lose this game?", "Keep playing", "Leave"],
    resign: [
      `Resign and ${snapshot?.counts ? "lose" : "cancel"} this game?`,
      "Keep playing",
      "Resign",
    ],
    login: [
      `${isPlaying(screen) ? "Leave this game, and log" : "Log"} in with this link? ${saved.account ? `It replaces your account here. ${lost}` : ""}`,
      "Cancel",
      "Log in",
    ],
    logout: [`Log out? ${lost}`, "Cancel", "Log out"],
    newkey: ["Replace the link? Your other devices will need the new one.", "Cancel", "Replace"],
    unregister: [`Delete ${name} for good, with its games and results?`, "Keep it", "Delete"],
    remove: isRunning(game)
      ? ["Resign this game, and remove it?", "Keep it", "Resign"]
      : [
          `Remove this game${game?.kind === "computer" ? "" : ", and lose your seat in it"}?`,
          "Keep it",
          "Remove",
        ],
  }[dialog.question];
  setText("confirm-title", title);
  setText("no", no);
  setText("yes", yes);
}

/**
 * @param {ReadonlyState} state
 * @param {Dialog & {id: "sharing"}} dialog
 */
function drawSharing(state, { link: kind, isSaved }) {
  const { snapshot, analysis } = state.screen;
  // Tried moves are shared only if they are all that there is.
  const record = analysis?.digits ? analysis.record : analysis?.trial?.record;
  const game = record && { address: fragment(record.variant, record.moves.join("")) };
  const key = state.saved.account?.key;
  const account = {
    address: fragment("login", key),
    label: "Or in a terminal, type:",
    command: `login ${key}`,
  };
  const room = snapshot && roomLink(snapshot, kind === "seat");
  const target = { game, account, room, seat: room }[kind];
  const risk =
    isSaved === null
      ? " This server forgets accounts when it stops."
      : isSaved === false
        ? " The server cannot save just now."
        : "";
  const note = `This link is the only key to ${isolated(state.account)}. Save it, and keep it to yourself.${risk}`;
  setText("account-note", kind === "account" ? note : "");
  setText("sharing-title", SHARING_TITLES[kind]);
  show({
    "private-note": kind === "seat",
    "remind-note": kind === "room",
    "game-note": kind === "game",
  });
  if (target && state.info) drawLink("sharing-link", target, state.info, kind);
}

/** @param {ReadonlyState} state */
function drawOptions({ saved: { settings }, screen: { snapshot }, account }) {
  const permission = notificationPermission();
  field("sound").checked = settings.sound;
  field("notify").checked = settings.notify && permission === "granted";
  field("notify").disabled = permission in NOTIFICATION_NOTES;
  setText(
    "notify-note",
    NOTIFICATION_NOTES[permission] ?? "Notifications come only while this page is open.",
  );
  show({ transfer: account || (snapshot?.room && snapshot.key) });
}
