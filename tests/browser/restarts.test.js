// Servers that stop, are killed, are upgraded, and cannot save.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { open, publicGame, roomGame } from "./support/browser.js";
import { newFolder, startServer } from "./support/server.js";

/** Two pages in an invitation to ultimate, after two moves and a line of chat. */
async function friends(t, server) {
  const host = await open(t, server.url);
  await host.choose("Ultimate");
  const friend = await open(t, await host.invite());
  await friend.press("Play$");
  await host.play(53);
  await friend.play(35);
  await friend.type("Message", "Your go");
  await host.sees("Your go");
  return [host, friend];
}

test("after a stop, two pages are told that their game is saved, and play on", async (t) => {
  const store = ["--data-dir", newFolder()];
  const server = await startServer(t, ...store);
  const [host, friend] = await friends(t, server);
  await server.stop("SIGTERM");
  await host.sees("The server is stopping. Your game is saved. Reconnecting");
  await startServer(t, "--web-port", server.ports.web, ...store);
  await host.play(51);
  await friend.shows(51, "X");
  await friend.sees("Your turn", "Your go");
  assert.equal(await host.page.locator("#banner").isVisible(), false);
});

test("a page waits out an upgrade, and gets the moves that the old server took", async (t) => {
  const flags = ["--data-dir", newFolder(), "--reuse-port"];
  const old = await startServer(t, ...flags);
  const [host, friend] = await friends(t, old);
  await startServer(t, "--web-port", old.ports.web, ...flags);
  // The reload waits in the new server's backlog.
  const reload = friend.page.reload();
  await host.play(51);
  await old.stop("SIGTERM");
  await reload;
  await friend.shows(51, "X");
  await friend.sees("Play in the top left board");
  await friend.play(15);
  await host.shows(15, "O");
});

test("a page says that its game is not being saved, and takes back a move that a kill lost", async (t) => {
  const folder = newFolder();
  const server = await startServer(t, "--data-dir", folder);
  const [host] = await friends(t, server);
  // A stop and a start, so that those moves are surely on disk.
  await server.stop("SIGTERM");
  const again = ["--web-port", server.ports.web, "--data-dir", folder];
  const full = await startServer(t, ...again);
  execFileSync("prlimit", ["--pid", String(full.pid), "--fsize=0"]);
  await host.play(51);
  await host.sees("cannot save this game");
  await full.stop("SIGKILL");
  await startServer(t, ...again);
  await host.shows(51, "empty");
  await host.sees("Your turn");
  assert.equal(await host.page.locator("#banner").isVisible(), false);
});

test("a public game counts its seconds down while it is played on", async (t) => {
  const server = await startServer(t);
  const [tab] = await publicGame(t, server, ["play", "1", "2"]);
  server.stop("SIGTERM");
  await tab.sees(/This game has \d+ seconds to finish/);
  await tab.play(3);
  await tab.shows(2, "O");
  const shown = await tab.page.locator("#countdown").textContent();
  await tab.sees("The server is stopping.", `has ${shown.match(/\d+/)[0] - 2} seconds`);
});

test("a room with no store says that it ends with the server", async (t) => {
  const server = await startServer(t, "--shutdown-grace", "2s");
  const [tab] = await roomGame(t, server);
  await tab.play(5);
  server.stop("SIGTERM");
  await tab.sees("The server is stopping. This room ends with it. Reconnecting");
});

test("a spectator keeps its game over a reload, and does not land in the next server's", async (t) => {
  async function startGame(server, name) {
    const x = server.terminal(`name ${name}`, "play", "5");
    await x.sees(/Waiting for an opponent/);
    await server.terminal("play").sees(/played 5/);
  }
  const server = await startServer(t);
  await startGame(server, "Ann");
  const tab = await open(t, server.url);
  await tab.press("Watch", "Ann");
  await tab.page.reload();
  await tab.page.locator("#send").and(tab.page.locator('[aria-disabled="false"]')).waitFor();
  await tab.sees("You are watching");
  const address = tab.page.url();
  await tab.page.goto("about:blank");
  await server.stop("SIGKILL");
  await startGame(await startServer(t, "--web-port", server.ports.web), "Cy");
  await tab.page.goto(address);
  await tab.sees("That game is over");
  await tab.button("Cy").waitFor();
});
