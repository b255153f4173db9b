// The fragment of a link, which browsers send to no server and no log.

/**
 * @typedef {object} Address
 * @property {string} name Empty for the first screen.
 * @property {string} value
 */

// Some apps escape `#` or `=`. Our links escape all punctuation but `-` and `_`, so any other
// belongs to the sentence around the link, or starts a tracker's parameters. A game's moves
// may also have separators between them, as in `#ultimate=55,51`.
const FRAGMENT =
  /(?:#|%23)(room|other|seat|login|stranger|computer|games|standings|history|watch|(standard|ultimate))(?:(?:=|%3d)((?:[\w%-]|[^!-~\s\p{P}])*)((?:[,;.:/+]\d[\d-]*)*))?/iu;

/**
 * @param {string} text A link, perhaps with other words around it.
 * @returns {Address}
 */
export function parseAddress(text) {
  const [, name = "", variant, start = "", moves = ""] = text.match(FRAGMENT) ?? [];
  const escaped = variant ? start + moves : start;
  const value = new URLSearchParams(`value=${escaped}`).get("value") ?? "";
  return { name: name.toLowerCase(), value: oneLine(value, variant ? 900 : 200) };
}

/**
 * Too long a name or game is cut to one that the server still refuses, with a reason.
 * @param {string} text
 */
export function oneLine(text, most = 200) {
  return [...text.replace(/\s+/g, " ").trim()].slice(0, most).join("");
}

/**
 * @param {string} name
 * @param {string} value
 */
export function fragment(name, value = "") {
  const escaped = new URLSearchParams({ value }).toString().slice("value=".length);
  const whole = escaped.replaceAll("+", "%20").replaceAll(".", "%2E").replaceAll("*", "%2A");
  return value ? `#${name}=${whole}` : `#${name}`;
}
