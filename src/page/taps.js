// Keeps a tap from doing what it was not meant for. The class `paused` makes a control ignore taps,
// and leaves the keyboard alone.

/** The slowest double tap that systems accept by default, in milliseconds. */
const PAUSE = 500;
/** How far apart the two taps of a double tap may be, in pixels. */
const TAP_SPREAD = 24;

/** @type {WeakMap<Element, number>} */
const pauseTimers = new WeakMap();
let lastCellTap = { at: -Infinity, x: 0, y: 0 };

/** @param {Element} element */
function pause(element) {
  clearTimeout(pauseTimers.get(element));
  element.classList.add("paused");
  pauseTimers.set(
    element,
    setTimeout(() => element.classList.remove("paused"), PAUSE),
  );
}

/**
 * Returns whether a click on `control` counts, and guards against a second tap behind it.
 * @param {MouseEvent} click
 * @param {Element} control
 */
export function acceptClick(click, control) {
  const isKeyboard = click.detail === 0;
  if (isKeyboard || control.matches("[data-repeats]")) return true;
  if (!control.matches(".cell")) {
    pause(document.body);
    return true;
  }
  // A quick player may tap another cell at once, so on the board only a tap nearby is ignored.
  const [last, tap] = [lastCellTap, { at: click.timeStamp, x: click.clientX, y: click.clientY }];
  if (control.matches('[aria-disabled="false"]')) lastCellTap = tap;
  return tap.at - last.at > PAUSE || Math.hypot(tap.x - last.x, tap.y - last.y) > TAP_SPREAD;
}

/**
 * Runs `draw`, and pauses each control that it has shown, moved or given another label.
 * @param {() => void} draw
 */
export function pauseChanged(draw) {
  const before = appearances();
  draw();
  for (const [control, appearance] of appearances())
    if (before.get(control) !== appearance) pause(control);
}

function appearances() {
  const controls = [...document.querySelectorAll("#board, button:not(.cell), a")];
  const appearance = (/** @type {Element} */ control) => {
    const { x, y, width } = control.getBoundingClientRect();
    return String([x, y, width, control.textContent]);
  };
  return new Map(controls.map((control) => [control, appearance(control)]));
}
