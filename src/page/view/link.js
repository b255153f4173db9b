// A link with its QR code and its lines for a terminal: an invitation, or a seat's private link.

import { fragment } from "../address.js";
import { byId, field, setText, show } from "../dom.js";
import { generate } from "../vendor/lean-qr.js";

/** @import {Info, Snapshot} from "../types.js" */

/**
 * There is one such panel, which this moves into the element `parent`.
 * @param {string} parent
 * @param {Snapshot} snapshot
 * @param {Info} info
 * @param {boolean} isPrivate
 */
export function drawLink(parent, { room, key }, { page, host, port }, isPrivate) {
  if (!byId(parent).contains(byId("link-panel"))) byId(parent).append(byId("link-panel"));
  const address = isPrivate ? fragment("seat", key ?? "") : fragment("room", room ?? "");
  const link = (page ?? location.origin + location.pathname) + address;
  const command = isPrivate ? `back ${key}` : `room ${room}`;
  setText("nc", `nc ${host ?? location.hostname.replace(/[[\]]/g, "")} ${port}\n${command}`);
  setText("nc-label", isPrivate ? "Or in a terminal, type:" : "A friend with a terminal types:");
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);
  show({ share: !isPrivate && navigator.share, local: isLocal });
  if (field("link").value === link) return;
  field("link").value = link;
  field("link").setAttribute("aria-label", isPrivate ? "Private link" : "Link");
  setText("copy", isPrivate ? "Copy private link" : "Copy link");
  const canvas = /** @type {HTMLCanvasElement} */ (byId("qr"));
  generate(link).toCanvas(canvas, { on: [0, 0, 0], off: [255, 255, 255] });
}

export async function copyLink() {
  field("link").select();
  // iOS selects nothing in a read-only field without this.
  field("link").setSelectionRange(0, field("link").value.length);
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
