// A link with its QR code and its lines for a terminal: an invitation, a seat's private link,
// or a game's.

import { fragment } from "../address.js";
import { byId, field, setText, show } from "../dom.js";
import { drawQr } from "../qr.js";

/** @import {Info, LinkKind, Snapshot} from "../types.js" */

let shareTitle = "";

/**
 * The address of a link, and the command that does the same in a terminal.
 * @param {Snapshot} snapshot
 * @param {boolean} isPrivate
 */
export function roomLink({ room, key, may_join }, isPrivate) {
  if (isPrivate) {
    const label = "Or in a terminal, type:";
    return { address: fragment("seat", key ?? ""), label, command: `back ${key}` };
  }
  // A browser remembers its friend's key. In a terminal, the room's name would only give a view.
  const [label, command] = may_join
    ? ["A friend with a terminal types:", `room ${room}`]
    : ["In a terminal, they need the key that they were given:", "back THEIR-KEY"];
  return { address: fragment("room", room ?? ""), label, command };
}

/**
 * There is one such panel, which this moves into the element `parent`.
 * @param {string} parent
 * @param {{address: string, label?: string, command?: string}} target
 * @param {Info} info
 * @param {LinkKind} kind
 */
export function drawLink(parent, { address, label = "", command }, { page, host, port }, kind) {
  if (!byId(parent).contains(byId("link-panel"))) byId(parent).append(byId("link-panel"));
  const isPrivate = kind === "seat" || kind === "account";
  // Unless the host advertises it, the server does not know a prefix that a proxy takes off.
  const isElsewhere = page && !page.startsWith(`${location.origin}/`);
  const link = (isElsewhere ? page : location.origin + location.pathname) + address;
  setText("nc", `nc ${host ?? location.hostname.replace(/[[\]]/g, "")} ${port}\n${command}`);
  setText("nc-label", label);
  shareTitle = kind === "game" ? "A game of tic-tac-toe" : "Play tic-tac-toe with me";
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);
  show({ share: !isPrivate && navigator.share, local: isLocal, nc: command, "nc-label": command });
  if (field("link").value === link) return;
  field("link").value = link;
  field("link").setAttribute("aria-label", isPrivate ? "Private link" : "Link");
  setText("copy", isPrivate ? "Copy private link" : "Copy link");
  drawQr(/** @type {HTMLCanvasElement} */ (byId("qr")), link);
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
  navigator.share({ title: shareTitle, url: field("link").value }).catch(() => {});
}
