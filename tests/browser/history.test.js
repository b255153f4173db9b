// Addresses, and the browser's Back and Forward.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, publicGame } from "./support/browser.js";
import { startServer } from "./support/server.js";

test("Back and Forward go through the screens, and lose no game", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.playComputer(8);
  await tab.play(1);
  await tab.travel();
  await tab.sees("Your games");
  await tab.travel(1);
  await tab.play(2, 4);
  await tab.press("Review");
  await tab.isAt(/^#standard=152347$/);
  await tab.page.reload();
  await tab.sees("Move 5");
  await tab.travel();
  await tab.sees("The computer won");
  await tab.travel(1);
  await tab.sees("Move 5");
  await tab.press("Leave");
  await tab.isAt(/^$/);

  await server.terminal("name Ann", "play").sees(/Waiting/);
  server.terminal("play");
  await tab.press("Watch a game", "Ann");
  await tab.isAt(/^#watch=/);
  await tab.travel();
  await tab.sees("Ann");
  await tab.isAt(/^#games$/);
  await tab.travel();
  await tab.sees("Play a friend");
});

test("Back from a link's game leads to the first screen, and Forward to the same seat", async (t) => {
  const server = await startServer(t);
  const [link] = await server.terminal("room", "5").sees(/http\S+(?=\s)/);
  const tab = await open(t, link);
  await tab.press("Play$");
  await tab.shows(5, "X");
  await tab.travel();
  await tab.sees("Your games");
  await tab.travel(1);
  await tab.play(1);
});

test("Back asks before it loses a public game, however often it is pressed", async (t) => {
  const server = await startServer(t);
  const [tab, bob] = await publicGame(t, server, ["play", "1", "2"]);
  await tab.shows(1, "O");
  for (let presses = 0; presses < 2; presses++) {
    await Promise.all([
      tab.page.waitForEvent("framenavigated", (it) => it.url().includes("#")),
      tab.travel(),
    ]);
    await tab.sees("Leave and lose this game?");
  }
  await tab.press("Keep playing");
  await tab.play(9);
  await tab.travel();
  await tab.press("Leave");
  await bob.sees(/Winner is PLAYER O/);
  await tab.sees("Play a friend");
  await tab.isAt(/^$/);
});

test("a page in the back/forward cache leaves the queue, and returns to it when shown", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.press("Play a stranger");
  await tab.sees("Looking for an opponent");
  await tab.page.evaluate(() => {
    window.isSameDocument = true;
  });
  await tab.page.goto(`${server.url}health`);
  const bob = server.terminal("play", "board");
  await bob.sees(/Waiting for an opponent[\s\S]*Waiting for an opponent/);
  await tab.travel();
  await bob.sees(/you are X/);
  await tab.sees("You are O");
  assert.ok(await tab.page.evaluate(() => window.isSameDocument));
});

test("a thumb that slides down the board moves nothing", async (t) => {
  const tab = await open(t, (await startServer(t)).url);
  await tab.playComputer(1);
  const behaviours = await tab.page
    .locator("html, main")
    .evaluateAll((all) => all.map((it) => getComputedStyle(it).overscrollBehaviorY));
  assert.deepEqual(behaviours, ["none", "none"]);
});

test("a link that a chat has mangled leads to its room", async (t) => {
  const server = await startServer(t);
  await server.terminal("name Ann", "room Café 1.").sees(/Waiting/);
  const name = "Caf%C3%A9%201%2E";
  const tab = await open(t, server.url);
  for (const tail of [`#room=${name}.`, `#room=${name}?utm_source=a`, `%23room%3D${name})!`]) {
    await tab.page.goto(server.url + tail);
    await tab.sees(/Ann. invites you/);
    assert.equal(tab.page.url(), `${server.url}#room=${name}`);
    await tab.press("Leave");
    await tab.isAt(/^$/);
  }
  await tab.type("Room name", `Come to ${server.url}#room=${name}, now`);
  await tab.sees(/Ann. invites you/);
});
