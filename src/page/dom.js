// Ways to change the page that leave what is unchanged alone, for the sake of focus and selection.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  setTextOf(byId(id), text);
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setTextOf(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} id
 * @param {string | number} value
 */
export function setValue(id, value) {
  if (field(id).value !== String(value)) field(id).value = String(value);
}

/** @param {string[]} texts The headline of a game's screen, the line under the board, and the advice. */
export function setNews([headline, detail, advice]) {
  if (byId("headline").textContent !== headline) {
    // A name gets an element of its own, so that a wide one is cut and the words after it are not.
    const parts = headline.split(/(\u2068.*\u2069)/);
    byId("headline").replaceChildren(
      ...parts.map((it, at) => (at % 2 ? create("bdi", "", it) : it)),
    );
  }
  setText("detail", detail);
  setText("advice", advice);
}

/** @param {Record<string, unknown>} conditions Whether to show each element, by its id. */
export function show(conditions) {
  for (const [id, condition] of Object.entries(conditions)) byId(id).hidden = !condition;
}

/**
 * A button that is `disabled` would lose the focus.
 * @param {Element} button
 * @param {unknown} condition
 */
export function enable(button, condition) {
  button.setAttribute("aria-disabled", String(!condition));
}

/**
 * Strings among the `children` become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function create(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * A button that does the action `name`, with `value`.
 * @param {string} className
 * @param {string} name
 * @param {string | number} value
 * @param {(Node | string)[]} children
 */
export function createButton(className, name, value, ...children) {
  const button = create("button", className, ...children);
  button.dataset.action = name;
  button.dataset.value = String(value);
  return button;
}

/** @type {WeakMap<Element, string>} */
const rowContents = new WeakMap();

/**
 * Gives a list one row for each of `items`, and builds only the rows that are new.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T) => Element} build
 */
export function setRows(id, items, build) {
  const [list, contents] = [byId(id), items.map((item) => JSON.stringify(item))];
  const old = new Map([...list.children].map((row) => [rowContents.get(row), row]));
  for (const [content, row] of old) if (!contents.includes(content ?? "")) row.remove();
  for (const [index, content] of contents.entries()) {
    const row = old.get(content) ?? build(items[index]);
    rowContents.set(row, content);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index]);
  }
}
