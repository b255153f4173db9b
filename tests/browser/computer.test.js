// One person, the computer and its coach.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, open } from "./support/browser.js";
import { startRelay, startServer } from "./support/server.js";

test("a game is lost, reviewed, and tried again with a hint and an undo", async (t) => {
  const tab = await open(t, (await startServer(t)).url);
  await tab.playComputer(8);
  await tab.play(1, 2, 4);
  await tab.sees("The computer won");
  await tab.press("Review");
  await tab.sees("Move 5: you played 4", "O could win at 7", "Better was 7");
  await tab.shows(7, "empty, advised");
  await tab.press("Previous move");
  await tab.shows(4, "empty");
  await tab.press("Next move", "Next move");
  await tab.shows(7, "O, last move, winning");

  assert.equal(await tab.button("Retry").count(), 0, "the move on show was no mistake");
  await tab.press("Previous move", "Retry your mistake");
  await tab.sees("Your turn");
  await tab.shows(3, "O, last move");
  await tab.press("Hint");
  await tab.sees("Best: 7.", "it is a draw for you");
  await tab.play(7);
  await tab.shows(4, "O");
  await tab.press("Undo");
  await tab.shows(7, "empty");
  await tab.shows(4, "empty");
});

test("a review of ultimate has a graph, and takes the small boards back too", async (t) => {
  const tab = await open(t, (await startServer(t)).url);
  await tab.playComputer(3, "Ultimate");
  await tab.press("Hint");
  await tab.sees(/Your chances are about \d+%/);
  await tab.playOn();
  const wonBoards = tab.page.getByLabel("won by");
  assert.ok((await wonBoards.count()) >= 3);
  const marks = await tab.page.locator(".cell.X, .cell.O").count();
  await tab.press("Review");
  await tab.page.locator("#progress").waitFor({ state: "hidden" });
  await tab.page.getByRole("slider").fill("0");
  await tab.sees("The start");
  assert.equal(await wonBoards.count(), 0);
  const points = await tab.page.locator("#chances").evaluate((graph) => graph.points.length);
  assert.equal(points, marks + 3, "one for each position, and two corners");
});

test("a win offers the next level, also after an outage and a reload", async (t) => {
  const relay = await startRelay(t, await startServer(t));
  const tab = await open(t, relay.url);
  await tab.playComputer(1);
  await tab.winAGame();
  relay.cut();
  await tab.sees("cannot be reached");
  relay.mend();
  await tab.page.locator("#banner").waitFor({ state: "hidden" });
  await tab.page.reload();
  await tab.press("Level 2");
  await tab.sees("Your turn", "Level 2");
});

test("Tab goes through every legal cell, wherever the last move was", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url, DESKTOP);
  await tab.choose("Ultimate");
  server.terminal(await tab.invite(), "91");
  await tab.play(99);
  await tab.sees("Play in the top left board");
  const stops = [];
  for (let presses = 0; presses < 9; presses++) {
    await tab.page.keyboard.press("Tab");
    stops.push(await tab.page.evaluate(() => Number(document.activeElement.dataset.move)));
  }
  assert.deepEqual(stops, [11, 12, 13, 14, 15, 16, 17, 18, 19]);
});

test("a game is played by keyboard alone, and told to a screen reader", async (t) => {
  const tab = await open(t, (await startServer(t)).url, DESKTOP);
  const { keyboard } = tab.page;
  const focused = () => tab.page.evaluate(() => document.activeElement.ariaLabel);
  await tab.page.getByLabel("Level").press("End");
  for (const key of ["Shift+Tab", "Enter"]) await keyboard.press(key);
  await tab.sees("Your turn");
  await keyboard.press("Tab");
  assert.equal(await focused(), "top left, empty");
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "Space"])
    await keyboard.press(key);
  await tab.shows(5, "O");
  assert.equal(await focused(), "bottom right, X");
  assert.match(await tab.page.getByRole("status").textContent(), /^Last move: centre\. Your turn/);
});

test("the page asks no other host for anything", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.invite();
  const urls = await tab.page.evaluate(() =>
    performance.getEntriesByType("resource").map((it) => it.name),
  );
  assert.deepEqual(new Set(urls.map((url) => new URL("/", url).href)), new Set([server.url]));
});
