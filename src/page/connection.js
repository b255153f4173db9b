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
  #listener;
  #failures = 0;
  #retry = 0;
  #watchdog = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Opens a new socket, in place of any other. */
  open() {
    this.#drop();
    // Relative to the page, so that a path prefix and TLS need no setting.
    const socket = new WebSocket(new URL("ws", location.href).href.replace("http", "ws"));
    socket.onopen = () => this.#listener.opened();
    socket.onclose = () => this.#lose();
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      clearTimeout(this.#watchdog);
      this.#watchdog = 0;
      if (message.type === "info") this.#failures = 0;
      this.#listener.received(message);
    };
    this.#socket = socket;
    this.#expectAnswer();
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

  #expectAnswer() {
    this.#watchdog ||= setTimeout(() => this.#lose(), ANSWER_TIMEOUT);
  }

  #lose() {
    this.#drop();
    if (!this.#listener.closed()) return;
    const delay = RETRY_DELAYS[Math.min(this.#failures++, RETRY_DELAYS.length - 1)];
    // The jitter keeps a restarted server from getting all of its players at once.
    this.#retry = setTimeout(() => this.open(), delay * (0.5 + Math.random()));
  }

  #drop() {
    clearTimeout(this.#retry);
    clearTimeout(this.#watchdog);
    this.#retry = this.#watchdog = 0;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }
}
