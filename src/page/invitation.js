// A room's link, and the ways to pass it on.

import { byId, field, setText, show } from "./dom.js";
import { generate } from "./vendor/lean-qr.js";

/** @import {Info} from "./types.js" */

/** The room is in the fragment, which browsers send to no server and no log. */
export function roomInAddress() {
  const room = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("room");
  // Too long a name is cut to one that is still refused, with a reason.
  return room?.replace(/\s+/g, " ").trim().slice(0, 200) || null;
}

/**
 * Messengers leave punctuation at the end of a link out of it, so that is escaped too.
 * @param {string} room
 */
function fragment(room) {
  const escaped = new URLSearchParams({ room }).toString().replaceAll("+", "%20");
  return `#${escaped.replaceAll(".", "%2E").replaceAll("*", "%2A")}`;
}

/** @param {string | null} room */
export function setRoomInAddress(room) {
  if (room === roomInAddress()) return;
  history.replaceState(
    null,
    "",
    location.pathname + location.search + (room ? fragment(room) : ""),
  );
}

/**
 * @param {string} room
 * @param {Info} info
 */
export function drawInvitation(room, { page, host, port }) {
  const link = (page ?? location.origin + location.pathname) + fragment(room);
  setText("nc", `nc ${host ?? location.hostname.replace(/[[\]]/g, "")} ${port}\nroom ${room}`);
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);
  show({ share: navigator.share, local: isLocal });
  if (field("link").value === link) return;
  field("link").value = link;
  setText("copy", "Copy link");
  const canvas = /** @type {HTMLCanvasElement} */ (byId("qr"));
  generate(link).toCanvas(canvas, { on: [0, 0, 0], off: [255, 255, 255] });
}

export async function copyLink() {
  field("link").select();
  // A page on plain HTTP has no clipboard, only the older command.
  const isCopied = navigator.clipboard
    ? await navigator.clipboard.writeText(field("link").value).then(
        () => true,
        () => false,
      )
    : document.execCommand("copy");
  setText("copy", isCopied ? "Copied" : "Copy it by hand");
}

export function shareLink() {
  // It is rejected if the player closes the share sheet.
  navigator.share({ title: "Play tic-tac-toe with me", url: field("link").value }).catch(() => {});
}
