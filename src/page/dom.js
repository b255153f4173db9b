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
  if (byId(id).textContent !== text) byId(id).textContent = text;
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
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
