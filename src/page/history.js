// Keeps the browser's history in step with the screen, so that Back and Forward work.

export class ScreenHistory {
  /** How many of the page's own entries lie before the present one. */
  #depth = Math.min(history.state?.depth ?? 0, history.length - 1);
  /** @type {string[]} */
  #trail = [];
  /** The first entry that has to be written anew. */
  #stale = Infinity;
  /** The page itself has asked the browser to go back or forward, which takes a moment. */
  #isMoving = false;

  /** @param {(url: string, depth: number) => void} onNavigate Is told where the player has gone. */
  constructor(onNavigate) {
    addEventListener("popstate", () => {
      const url = location.href;
      // An entry without a state is a new one, from a link. That may have a key in it.
      if (!history.state) history.replaceState({ depth: this.#depth + 1 }, "", location.pathname);
      this.#depth = history.state.depth;
      if (!this.#isMoving) return onNavigate(url, this.#depth);
      this.#isMoving = false;
      this.#write();
    });
  }

  /** @param {string[]} trail The fragments of the entries, from the first screen to the present. */
  show(trail) {
    const isUnchanged = JSON.stringify(trail) === JSON.stringify(this.#trail);
    const changed = this.#trail.findIndex((address, depth) => address !== trail[depth]);
    if (changed >= 0) this.#stale = Math.min(this.#stale, changed);
    this.#trail = trail;
    if (this.#isMoving) return;
    if (!isUnchanged) this.#write();
    // The player has pressed Back and is being asked first. If a new entry took the place of the
    // old one, Chromium would skip the first screen at the next Back, and leave the site.
    else if (this.#depth !== trail.length - 1) this.#goTo(trail.length - 1);
  }

  #write() {
    const first = Math.min(this.#stale, this.#trail.length - 1);
    if (this.#depth > first) return this.#goTo(first);
    this.#stale = Infinity;
    for (const [depth, address] of [...this.#trail.entries()].slice(this.#depth)) {
      const url = location.pathname + address;
      if (depth > this.#depth) history.pushState({ depth }, "", url);
      else history.replaceState({ depth }, "", url);
    }
    this.#depth = this.#trail.length - 1;
  }

  /** @param {number} depth */
  #goTo(depth) {
    this.#isMoving = true;
    history.go(depth - this.#depth);
  }
}
