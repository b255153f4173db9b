// Reloads, broken networks and restarted servers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, open, openTab, publicGame, roomGame } from "./support/browser.js";
import { startRelay, startServer } from "./support/server.js";

test("a reload keeps the invitation, the seat and the chat", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const link = await tab.invite();
  await tab.page.reload();
  await tab.sees("Waiting for your friend");
  const friend = await open(t, link);
  await friend.press("Play$");
  await tab.play(5);
  await tab.page.reload();
  await friend.play(1);
  await friend.type("Message", "Still there?");
  await tab.sees("Still there?");
  await tab.page.reload();
  await tab.play(9);
  await tab.sees("Still there?");
  await friend.shows(9, "X");
});

test("a game in a room goes on when the network comes back", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const [tab, bob] = await roomGame(t, server, relay.url);
  await tab.play(5);
  relay.cut();
  await tab.sees("The server cannot be reached");
  bob.type("1");
  await bob.sees(/You played 1/);
  relay.mend();
  await tab.shows(1, "O");
  await tab.play(9);
  await bob.sees(/played 9/);
  assert.equal(await tab.page.getByText("The server cannot be reached").count(), 0);
});

test("a friend who comes while the page is offline is met", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const tab = await open(t, relay.url);
  await tab.choose("Ultimate");
  const link = await tab.invite();
  relay.cut();
  await tab.sees("The server cannot be reached");
  const friend = await open(t, server.url + new URL(link).hash);
  await friend.press("Play$");
  await friend.sees("is not here now");
  relay.mend();
  for (const player of [tab, friend]) await player.shows(55, "empty");
});

test("a friend who comes while the phone shows another app finds the game kept", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const tab = await open(t, relay.url);
  const room = (await tab.invite()).split("#room=")[1];
  relay.freeze();
  const bob = server.terminal(`room ${room}`);
  await bob.sees(/you are O/);
  relay.cut();
  await bob.sees(/is not here now/);
  relay.mend();
  await tab.play(5);
  await bob.sees(/played 5/);
});

test("a goodbye for waiting too long is explained, with a way back", async (t) => {
  const server = await startServer(t, "--idle-timeout", "3s");
  const tab = await open(t, `${server.url}#room=den`);
  await tab.press("Play$");
  await tab.sees("nothing to do");
  await tab.press("Reconnect");
  server.terminal("room den");
  await tab.sees(/You are [XO]/);
});

test("a server that allows one game for each connection still offers another", async (t) => {
  const tab = await open(t, (await startServer(t, "--once")).url);
  await tab.playComputer(8);
  await tab.play(1, 2, 4);
  await tab.press("Play again");
  await tab.sees("Your turn");
  await tab.shows(1, "empty");
});

test("a dead link is found, and a tap that was lost on it is shown and then played", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const [tab, bob] = await roomGame(t, server, relay.url);
  relay.freeze();
  await tab.cell(5).click();
  await tab.shows(5, "empty, pending");
  await tab.sees("Your move is on its way");
  relay.mend();
  await bob.sees(/played 5/);
  await tab.shows(5, "X");
});

test("a game against the computer keeps its undo after time in another app", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const tab = await open(t, relay.url);
  await tab.playComputer(8);
  await tab.play(1);
  await tab.shows(5, "O");
  relay.freeze();
  await tab.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await tab.sees("The server cannot be reached");
  relay.mend();
  await tab.press("Undo");
  await tab.shows(1, "empty");
});

test("after a restart with no store, the page says what was lost, and carries on as near as it can", async (t) => {
  const server = await startServer(t);
  const alone = await open(t, server.url);
  await alone.playComputer(8);
  await alone.play(1);
  await alone.shows(5, "O");
  const [inRoom] = await roomGame(t, server);
  await inRoom.play(5);
  await server.stop("SIGKILL");
  await alone.sees("The server cannot be reached");
  await startServer(t, "--web-port", server.ports.web);
  await inRoom.sees("has been restarted", "Nobody is in this room");
  await inRoom.press("Play$");
  await inRoom.sees("Waiting for your friend");
  await alone.play(2);
  await alone.shows(3, "O");
  await alone.press("Undo");
  await alone.shows(2, "empty");
  await alone.press("Undo");
  await alone.shows(1, "empty");
});

test("a game with a stranger goes on after a reload, and after an outage", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const [tab, bob] = await publicGame(t, server, ["play", "1", "2"], relay.url);
  await tab.shows(1, "O");
  await tab.page.reload();
  await tab.play(3);
  await bob.sees(/You played 2/);
  relay.cut();
  await tab.sees("The server cannot be reached");
  await bob.sees(/lost the connection/);
  relay.mend();
  await tab.play(7);
  await tab.sees("You won");
});

test("a game that ended while the page was away is shown", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const [tab, bob] = await roomGame(t, server, relay.url);
  bob.type("1", "2", "3");
  await tab.play(5, 9);
  await tab.shows(2, "O");
  relay.cut();
  await bob.sees(/cut off|connection/);
  bob.type("resign");
  await bob.sees(/resigned/);
  relay.mend();
  await tab.sees("You won");
});

test("a copy of a tab takes the seat, and the first does not fight for it", async (t) => {
  const server = await startServer(t);
  const [first] = await roomGame(t, server);
  // A window that a page opens starts with a copy of its session storage.
  const [copy] = await Promise.all([
    first.page.waitForEvent("popup"),
    first.page.evaluate(() => void window.open(location.href)),
  ]);
  await first.sees("opened in another tab");
  await copy.locator('[data-move="5"]').click();
  await copy.getByLabel("centre, X").waitFor();
  await first.shows(5, "empty");
  await first.press("Reconnect");
  await first.shows(5, "X");
});

test("the page works with storage switched off", async (t) => {
  const profile = await newProfile(t);
  await profile.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get });
  });
  const tab = await openTab(profile, (await startServer(t)).url);
  await tab.rename("Ann");
  await tab.playComputer(8);
  await tab.play(1);
  await tab.shows(5, "O");
});

test("a page that loses one of its files on the way says what to do", async (t) => {
  const profile = await newProfile(t);
  await profile.route("**/page.js*", (route) => route.abort());
  const tab = await openTab(profile, (await startServer(t)).url);
  await tab.sees("reload the page");
  await profile.unrouteAll();
  await tab.page.reload();
  await tab.sees("Play a friend");
  assert.equal(await tab.page.getByText("reload the page").isVisible(), false);
});

test("a full server is explained, and the page gets in when there is room", async (t) => {
  const server = await startServer(t, "--max-per-ip", "1");
  const ann = server.terminal("help");
  await ann.sees(/play/);
  const tab = await open(t, server.url);
  await tab.press("Play the computer");
  await tab.sees("Too many players");
  ann.type("quit");
  await tab.sees("Your turn");
});
