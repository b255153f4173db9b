// The fragment of a link, which browsers send to no server and no log.

/**
 * @typedef {object} Address
 * @property {string} name Empty for the first screen.
 * @property {string} value
 */

// Some apps escape `#` or `=`. Our links escape all punctuation but `-` and `_`, so any other
// belongs to the sentence around the link, or starts a tracker's parameters.
const FRAGMENT =
  /(?:#|%23)(room|other|seat|stranger|computer|games|watch|standard|ultimate)(?:(?:=|%3d)((?:[\w%-]|[^!-~\s\p{P}])*))?/iu;

/**
 * @param {string} text A link, perhaps with other words around it.
 * @returns {Address}
 */
export function parseAddress(text) {
  const [, name = "", escaped = ""] = text.match(FRAGMENT) ?? [];
  const value = new URLSearchParams(`value=${escaped}`).get("value") ?? "";
  return { name: name.toLowerCase(), value: oneLine(value) };
}

/**
 * Too long a name is cut to one that the server still refuses, with a reason.
 * @param {string} text
 */
export function oneLine(text) {
  return [...text.replace(/\s+/g, " ").trim()].slice(0, 200).join("");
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
