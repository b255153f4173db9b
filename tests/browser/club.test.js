// The host's controls, as the page shows them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, open, openTab, roomGame } from "./support/browser.js";
import { newFolder, startRelay, startServer } from "./support/server.js";

const startHost = (t, ...flags) => startServer(t, "--data-dir", newFolder(), ...flags);

/** A server for members only, on which Bob waits in the room `den`, and Ann's key and link. */
async function startClub(t, ...flags) {
  const server = await startHost(t, "--members-only", ...flags);
  const [ann, { key }] = server.admin("add", "Ann", "Bob").keys;
  const bob = server.terminal(`login ${key}`, "room den");
  await bob.sees(/Waiting in room den/);
  return [server, ann, bob];
}

/** Lets a minute pass on the page, and returns how many sockets it has opened meanwhile. */
async function socketsOpened({ page }) {
  let sockets = 0;
  page.on("websocket", () => sockets++);
  await page.clock.runFor(60000);
  await page.evaluate(() => fetch("health"));
  return sockets;
}

async function openWithClock(t, url, options) {
  const profile = await newProfile(t, options);
  await profile.clock.install();
  return openTab(profile, url);
}

test("a room's link asks for the login link, and then goes on to the room", async (t) => {
  const [server, ann, bob] = await startClub(t);
  const tab = await open(t, `${server.url}#room=den`);
  await tab.sees("Members only");
  assert.doesNotMatch(await tab.page.locator("body").textContent(), /Bob/);
  await tab.type("Login link", "den");
  await tab.sees("That is not a login link or a key.");
  await tab.type("Login link", "aaaaa-bbbbb-ccccc");
  await tab.sees("That link's key is wrong");
  await tab.type("Login link", `Here is your link: ${ann.link}.`);
  await tab.sees("invites you");
  await tab.press("Play$");
  bob.type("5");
  await tab.play(1);
  await tab.page.reload();
  await tab.shows(1, "O, last move");

  await tab.press("Leave");
  await tab.press("Leave");
  await tab.page.locator("#rename").click();
  await tab.press("Log out", "Log out");
  await tab.sees("Members only");
  assert.equal(await tab.page.getByLabel("Login link").inputValue(), "");
});

test("a login link in another tab, or in the address bar, also leads on to the room", async (t) => {
  const [server, ann] = await startClub(t);
  const profile = await newProfile(t);
  const tab = await openTab(profile, `${server.url}#room=den`);
  await tab.sees("Members only");
  await (await openTab(profile, ann.link)).sees("Play a friend");
  await tab.sees("invites you");

  const other = await open(t, `${server.url}#room=den`);
  await other.sees("Members only");
  await other.page.goto(ann.link);
  await other.sees("invites you");
  await other.isAt("#room=den");
});

test("a member who takes longer than the minute sees no error, and can still log in", async (t) => {
  const [server, ann] = await startClub(t);
  const profile = await newProfile(t);
  const sockets = [];
  await profile.routeWebSocket(
    "**/ws",
    (socket) => sockets.push(socket) && socket.connectToServer(),
  );
  const tab = await openTab(profile, server.url);
  await tab.sees("Members only");
  sockets[0].send(JSON.stringify({ type: "bye", reason: "no_login", text: "Too late." }));
  await sockets[0].close();
  await tab.type("Login link", ann.key.toUpperCase());
  await tab.sees("Play a friend");
  assert.deepEqual([sockets.length, await tab.page.locator("#banner").isVisible()], [2, false]);
});

test("after a new key from the host, the new link leads back to the member's game", async (t) => {
  const [server, ann, bob] = await startClub(t);
  const tab = await open(t, ann.link);
  await tab.type("Room name", "den");
  bob.type("5");
  await tab.play(1);
  const { link } = server.admin("newkey", "ann").keys[0];
  await tab.sees("Your account has a new key");
  await tab.press("Reconnect");
  await tab.sees("Members only", "Your account's key no longer works here.");
  await tab.type("Login link", link);
  await tab.shows(1, "O, last move");
  bob.type("9");
  await tab.play(2);
});

test("a kicked or banned player is told why, and the page does not reconnect", async (t) => {
  const server = await startHost(t, "--web-proxy-from", "127.0.0.1");
  const [ann] = server.admin("add", "Ann").keys;
  const tab = await openWithClock(t, ann.link);
  await tab.sees("Who is on");
  server.admin("kick", "ANN");
  await tab.sees("The host has closed your connection.");
  assert.equal(await socketsOpened(tab), 0);

  await tab.press("Reconnect");
  await tab.page.locator("#banner").waitFor({ state: "hidden" });
  server.admin("ban", "ann");
  await tab.sees("The host has banned your account");
  assert.equal(await socketsOpened(tab), 0);
  await tab.page.reload();
  await tab.sees("The host has banned your account", "Play a friend");
  server.admin("unban", "ann");
  await tab.page.reload();
  await tab.sees("Who is on");

  const relay = await startRelay(t, server, "192.0.2.7");
  const far = await openWithClock(t, `${relay.url}#stranger=standard`);
  await far.rename("Mallory");
  server.admin("ban", "mallory");
  await far.sees("The host has banned your address");
  await far.page.reload();
  await far.sees("The host has banned your address");
  assert.equal(await socketsOpened(far), 0);
});

test("an announcement and a new name show in mid-game, as text", async (t) => {
  const server = await startHost(t);
  const [ann] = server.admin("add", "Ann").keys;
  const [tab, bob] = await roomGame(t, server);
  await tab.play(5);
  bob.type(`login ${ann.key}`);
  await tab.sees("Ann*");
  const own = await open(t, ann.link);
  await own.sees("Who is on");
  server.admin("announce", "<b>Five</b> minutes left");
  server.admin("rename", "ann", "Anna");
  await tab.sees("The host says:", "<b>Five</b> minutes left", "Anna*");
  await own.page.locator("#rename").getByText("Anna*").waitFor();
});

test("with no coach, the page offers no advice, and a game's link only replays it", async (t) => {
  const server = await startServer(t, "--no-coach");
  const profile = await newProfile(t);
  const tab = await openTab(profile, server.url);
  const sent = [];
  tab.page.on("websocket", (it) => it.on("framesent", ({ payload }) => sent.push(payload)));
  await tab.page.reload();
  const offersNothing = async () =>
    assert.doesNotMatch(
      await tab.page.locator("main").innerText(),
      /hint|review|rat(e|ing)|chances/i,
    );
  await tab.page.locator(".no-coach").waitFor();
  await offersNothing();
  await tab.playComputer(8);
  await tab.play(1);
  await offersNothing();
  await tab.press("Resign", "Resign");
  await tab.sees("Rematch");
  await offersNothing();
  await tab.page.goto(`${server.url}#standard=14253`);
  await tab.sees("X has won.");
  await tab.press("Previous move", "Previous move");
  await tab.play(9);
  await tab.sees("O tried 9");
  await offersNothing();
  assert.ok(sent.includes("moves standard from 14253"));
  assert.deepEqual(
    sent.filter((it) => /^(hint|review|analyze)/.test(it)),
    [],
  );
});
