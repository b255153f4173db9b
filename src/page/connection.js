// A WebSocket that notices when it is dead, and opens itself again.

/** @import {Message} from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(message: Message) => void} received
 * @property {() => boolean} closed Says whether to try again.
 */

const ANSWER_TIMEOUT = 8000;
/** The longest is short, since a game against a stranger waits for only 30 seconds. */
const RETRY_DELAYS = [250, 1000, 2000, 3000];

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /**
   * Set from the start of an attempt until its socket is closed.
   * @type {AbortController | null}
   */
  #attempt = null;
  #listener;
  #failures = 0;
  #retry = 0;
  #watchdog = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Opens a socket, unless one is open or on its way. */
  async open() {
    if (this.#attempt) return;
    this.close();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    this.#expectAnswer();
    try {
      // Firefox delays a WebSocket for up to a minute after others have failed, but not a request.
      if (this.#failures && !(await fetch("health", { signal })).ok) throw new Error("not healthy");
      if (!signal.aborted) this.#socket = this.#newSocket();
    } catch {
      if (!signal.aborted) this.#lose();
    }
  }

  close() {
    clearTimeout(this.#retry);
    clearTimeout(this.#watchdog);
    this.#retry = this.#watchdog = 0;
    // This also takes the listeners off the socket.
    this.#attempt?.abort();
    this.#socket?.close();
    this.#attempt = this.#socket = null;
  }

  /**
   * Nothing is kept for a later socket, on which it could mean something else.
   * @param {string[]} lines
   */
  send(...lines) {
    for (const line of lines) {
      if (this.#socket?.readyState !== WebSocket.OPEN) return;
      this.#socket.send(line);
      this.#expectAnswer();
    }
  }

  /** A phone can lose a socket with no close event, so only an answer shows that it works. */
  check() {
    if (this.#retry) this.open();
    else this.send("ping");
  }

  #newSocket() {
    // Relative to the page, so that a path prefix and TLS need no setting.
    const socket = new WebSocket(new URL("ws", location.href).href.replace("http", "ws"));
    const options = { signal: this.#attempt?.signal };
    socket.addEventListener("open", () => this.#listener.opened(), options);
    socket.addEventListener("close", () => this.#lose(), options);
    socket.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)), options);
    return socket;
  }

  /** @param {Message} message */
  #receive(message) {
    clearTimeout(this.#watchdog);
    this.#watchdog = 0;
    if (message.type === "info") this.#failures = 0;
    this.#listener.received(message);
  }

  #expectAnswer() {
    this.#watchdog ||= setTimeout(() => this.#lose(), ANSWER_TIMEOUT);
  }

  #lose() {
    this.close();
    if (!this.#listener.closed()) return;
    const delay = RETRY_DELAYS[Math.min(this.#failures++, RETRY_DELAYS.length - 1)];
    // The jitter keeps a restarted server from getting all of its players at once.
    this.#retry = setTimeout(() => this.open(), delay * (0.5 + Math.random()));
  }
}
