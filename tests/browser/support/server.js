// The real program, and the clients and relays that reach it over loopback.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Transform } from "node:stream";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PROGRAM = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/tictactoe");
const PATIENCE = 20000;

/** Collects a stream's text, to wait for what it says. */
class Reader {
  #text = "";
  #stream;

  constructor(stream) {
    this.#stream = stream.setEncoding("utf8").on("data", (text) => {
      this.#text += text;
    });
  }

  /** Returns the next match of `pattern`, and forgets all up to its end. */
  async sees(pattern) {
    const signal = AbortSignal.timeout(PATIENCE);
    for (;;) {
      const match = this.#text.match(pattern);
      if (match) {
        this.#text = this.#text.slice(match.index + match[0].length);
        return match;
      }
      await once(this.#stream, "data", { signal }).catch(() => {
        throw new Error(`no ${pattern} in:\n${this.#text}`);
      });
    }
  }
}

/** An empty folder that is removed after the tests of this file. */
export function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tictactoe-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** A server that ends with the test. Its ports are free ones, unless `flags` name the web port. */
export async function startServer(test, ...flags) {
  const ports = flags.includes("--web-port") ? [] : ["--web-port", "0"];
  const all = ["--listen", "127.0.0.1:0", "--menu-port", "0", "--seed", "1", ...ports, ...flags];
  const child = spawn(PROGRAM, all, { stdio: ["ignore", "pipe", "pipe"] });
  const exit = once(child, "exit");
  test.after(() => child.kill("SIGKILL"));
  const [, game, menu, web] = await new Reader(child.stdout).sees(
    /listening on \S+:(\d+)\nlistening on \S+:(\d+)\n.*?web on \S+:(\d+)\//s,
  );
  return {
    url: `http://127.0.0.1:${web}/`,
    ports: { game, menu, web },
    pid: child.pid,
    log: new Reader(child.stderr),
    stop: (signal) => child.kill(signal) && exit,
    terminal: (...lines) => terminal(test, menu, lines),
    admin: (...words) => admin(flags[flags.indexOf("--data-dir") + 1], words),
  };
}

/** The answer to a command of the host's, from the server that has its store in `folder`. */
function admin(folder, words) {
  const all = ["admin", "--json", "--port", "0", "--data-dir", folder, ...words];
  return JSON.parse(execFileSync(PROGRAM, all));
}

/** A player on the menu port, who has typed `lines`. */
function terminal(test, port, lines) {
  const socket = net.connect(port, "127.0.0.1").on("error", () => {});
  test.after(() => socket.destroy());
  const client = Object.assign(new Reader(socket), {
    type: (...lines) => socket.write(lines.map((line) => `${line}\n`).join("")),
    hangUp: () => socket.resetAndDestroy(),
  });
  client.type(...lines);
  return client;
}

/** Adds a proxy's header to a request, which on loopback comes in one piece. */
function forwardedFor(client) {
  const header = `HTTP/1.1\r\nX-Forwarded-For: ${client}\r\n`;
  const add = (bytes) => bytes.toString("latin1").replace("HTTP/1.1\r\n", header);
  return new Transform({
    transform: (bytes, _, done) => done(null, Buffer.from(add(bytes), "latin1")),
  });
}

/** A network between a browser and `server` that can fail. With `client`, it is a proxy for that IP. */
export async function startRelay(test, server, client) {
  const links = new Set();
  let isDown = false;
  let traffic = { paths: [], bytes: 0 };
  const relay = net.createServer((near) => {
    if (isDown) return near.destroy();
    const far = net.connect(server.ports.web, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      links.add(from.on("error", () => to.destroy()));
      (client && from === near ? from.pipe(forwardedFor(client)) : from).pipe(to);
      from.on("data", (bytes) => {
        traffic.bytes += bytes.length;
      });
    }
    near.once("data", (request) => traffic.paths.push(String(request).split(/[ ?]/)[1]));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    isDown = true;
    for (const link of links) link.destroy();
  };
  test.after(() => {
    cut();
    relay.close();
  });
  return {
    url: `http://127.0.0.1:${relay.address().port}/`,
    cut,
    /** The requests since the last call, and the bytes that have passed either way. */
    takeTraffic() {
      const taken = traffic;
      traffic = { paths: [], bytes: 0 };
      return taken;
    },
    /** New connections work again. */
    mend() {
      isDown = false;
    },
    /** Open connections carry nothing more, and neither end is told. */
    freeze() {
      isDown = true;
      for (const link of links) link.unpipe().pause();
    },
  };
}
