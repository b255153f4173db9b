// Nothing that was tapped or typed vanishes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, open, openTab, PHONE, publicGame, roomGame } from "./support/browser.js";
import { startRelay, startServer } from "./support/server.js";

test("a line of chat that is sent into a dead link stays in its field", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const [tab, bob] = await roomGame(t, server, relay.url);
  relay.freeze();
  await tab.type("Message", "Good luck");
  relay.cut();
  relay.mend();
  await tab.sees("your message may not have been sent");
  assert.equal(await tab.page.getByLabel("Message").inputValue(), "Good luck");
  await tab.press("Send");
  await bob.sees(/Good luck/);
  await tab.sees("Good luck");
  assert.equal(await tab.page.getByLabel("Message").inputValue(), "");
});

test("a move against the computer is sent again, and another lost tap is told of", async (t) => {
  const relay = await startRelay(t, await startServer(t));
  const tab = await open(t, relay.url);
  await tab.playComputer(8);
  for (const [tap, sign] of [
    [() => tab.cell(1).click(), () => tab.shows(5, "O")],
    [() => tab.press("Undo"), () => tab.sees("your last tap may not have counted")],
  ]) {
    relay.freeze();
    await tap();
    relay.cut();
    relay.mend();
    await sign();
  }
});

test("an offer of a rematch to a stranger outlasts a reload", async (t) => {
  const [tab, bob] = await publicGame(t, await startServer(t), ["play", "1", "2"]);
  await tab.play(3, 7);
  await tab.press("Rematch");
  await bob.sees(/would like another game/);
  await tab.page.reload();
  await bob.sees(/came back/);
  bob.type("yes");
  await tab.sees("You are O");
});

test("the board stays where it is, with large text and against a wide name", async (t) => {
  const server = await startServer(t);
  for (const size of ["100%", "200%"]) {
    const profile = await newProfile(t, { ...PHONE, viewport: { width: 320, height: 568 } });
    const tab = await openTab(profile, server.url);
    await tab.page.evaluate(
      (fontSize) => Object.assign(document.documentElement.style, { fontSize }),
      size,
    );
    await tab.choose("Ultimate");
    const bob = server.terminal(`name ${"W".repeat(16)}`, await tab.invite());
    await tab.sees("Your turn");
    const tops = new Set();
    const measure = async () =>
      tops.add(await tab.page.locator("#board").evaluate((it) => it.offsetTop));
    for (const [own, reply] of [
      [55, 51],
      [15, 52],
      [25, 53],
    ]) {
      await measure();
      await tab.play(own);
      await tab.sees(/W. to move/);
      await measure();
      bob.type(reply, `name ${"﷽".repeat(15)}W`);
      await tab.sees("Your turn");
      assert.equal(await tab.page.locator("#board.paused").count(), 0);
    }
    bob.hangUp();
    await tab.sees("is not here now");
    await measure();
    assert.equal(tops.size, 1, `${size}: ${[...tops]}`);
  }
});

test("a tap on a cell that cannot be played is told why", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.choose("Ultimate");
  const bob = server.terminal(await tab.invite());
  await tab.play(55);
  await tab.tapInVain(99);
  await tab.sees("It is not your turn.");
  bob.type("51");
  await tab.sees("Play in the top left board.");
  await tab.tapInVain(99);
  await tab.sees("Not that board. Play in the top left board.");
  await tab.page.goto(`${server.url}#ultimate=5551`);
  await tab.sees("Turn 2");
  await tab.tapInVain(33);
  await tab.sees("Not that board. Play in the top left board.");
});
