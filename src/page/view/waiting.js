// The screens before a game: what a link leads to, and the wait for an opponent.

import { fragment } from "../address.js";
import { byId, setRows, setText, show } from "../dom.js";
import { GAME_NAMES, invitationTexts, transferTexts, waitingDetail } from "../headlines.js";
import { isolated, nameOf, STATUSES } from "../words.js";
import { thumbnail } from "./home.js";
import { drawLink, roomLink } from "./link.js";

/** @import {ReadonlyState} from "../types.js" */

/**
 * Returns what a screen reader is to say of it.
 * @param {ReadonlyState} state
 */
export function drawInvited({ screen: { goal, preview } }) {
  const snapshot = preview?.snapshot ?? null;
  const texts =
    goal.kind === "invited" ? invitationTexts(snapshot, goal.room) : transferTexts(snapshot);
  const [title, text, button] = preview ? texts : ["Looking for the game", "", ""];
  setText("invited-title", title);
  setText("invited-detail", text);
  setText("invited-room", snapshot?.room ?? (goal.kind === "invited" ? goal.room : ""));
  setText("join", button);
  setRows("invited-board", [snapshot?.board ?? "_________"], thumbnail);
  show({ join: button, "invited-place": goal.kind === "invited" });
  return `${title}. ${text}`;
}

/**
 * Returns what a screen reader is to say of it.
 * @param {ReadonlyState} state
 */
export function drawWaiting({
  screen: { goal, snapshot, status, isReused },
  info,
  connection,
  dialog,
  account,
}) {
  const opponent = snapshot?.challenge;
  const room = snapshot?.you && !opponent ? snapshot.room : null;
  const isQueued = goal.kind === "stranger" && connection === "online";
  const isOffline = connection === "retrying" || connection === "closed";
  const search = isQueued ? "Looking for an opponent" : isOffline ? "Not connected" : "One moment";
  const friend = opponent ? isolated(nameOf(opponent, true)) : room && "your friend";
  const title = friend ? `Waiting for ${friend}` : snapshot ? "No game just now" : search;
  const game = goal.kind === "stranger" ? `For ${GAME_NAMES[goal.variant]}.` : "";
  const text = [STATUSES[status ?? ""], snapshot ? waitingDetail(snapshot) : game].join(" ").trim();
  setText("waiting-title", title);
  setText("waiting-detail", text);
  show({
    invitation: room && info,
    reused: room && isReused,
    withdraw: opponent,
    // An account never gets the other seat of its room.
    "play-self":
      room && !account && snapshot?.free.length && goal.kind === "room" && !goal.isSecond,
    queue: goal.kind === "stranger",
    searching: isQueued,
    "sit-now": !room && snapshot?.may_join,
  });
  byId("play-self").setAttribute("href", fragment("other", room ?? ""));
  if (snapshot && room && info && dialog?.id !== "sharing")
    drawLink("invitation", roomLink(snapshot, false), info, "room");
  return `${title}. ${text}`;
}
