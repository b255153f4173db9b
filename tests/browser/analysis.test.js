// A game's link, and the analysis board that it opens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, roomGame } from "./support/browser.js";
import { startServer } from "./support/server.js";

/** X could win with 35 at turn 31, and plays 27. */
const THROWN_AWAY = "55588777733119955999911772255114488668857112244338833222211127";

const labelOf = (tab, move) => tab.cell(move).getAttribute("data-label");

test("a link opens at the largest mistake, and the graph leads to any turn", async (t) => {
  const tab = await open(t, `${(await startServer(t)).url}#ultimate=${THROWN_AWAY}.`);
  await tab.sees("That cut X's chances from about 100%", "Better was 35. 35 wins the game.");
  await tab.shows(35, "empty, advised");
  const numbers = await tab.page
    .locator(".small")
    .evaluateAll((all) => all.map((it) => getComputedStyle(it, "::before").content).join(""));
  assert.equal(numbers.replaceAll('"', ""), "123456789");

  const { x, y, width } = await tab.page.locator("#plot").boundingBox();
  await tab.page.touchscreen.tap(x + (width * 4) / 31, y + 10);
  await tab.sees("Turn 4: O played 77", "The dot");
  await tab.page.touchscreen.tap(x + width - 9, y + 10);
  await tab.sees("Turn 31: X played 27");
  await tab.press("Previous move", "Rate moves");
  await tab.sees("From the best down: 35 (win)");
  assert.equal(await labelOf(tab, 35), "win");
  assert.match(await labelOf(tab, 27), /^\d+%$/);
});

test("other moves are tried, left for the game, and played on against the computer", async (t) => {
  const tab = await open(t, `${(await startServer(t)).url}#standard=152347`);
  await tab.sees("Move 5: X played 4", "Retry this move");
  await tab.play(7);
  await tab.sees("Move 5: X tried 7", "With best play it is a draw.", "4 (draw)");
  await tab.play(9, 4);
  await tab.sees("X has won.");
  await tab.shows(1, "X, winning");
  await tab.page.reload();
  await tab.press("Previous move");
  await tab.sees("Move 6: O tried 9", "With best play X wins.");
  await tab.press("Back to game");
  await tab.sees("Move 4: O played 3");
  await tab.play(4);
  await tab.sees("Move 5: X played 4");

  await tab.press("Previous move", "Previous move", "Play from here", "Start");
  await tab.sees("Your turn", "You are O", "Level 3");
  await tab.shows(2, "X, last move");
  await tab.page.reload();
  await tab.play(3);
  await tab.playOn();
  await tab.press("Rematch");
  await tab.sees("You are X");
  assert.equal(await tab.page.locator(".cell.X, .cell.O").count(), 0);
});

test("a finished game is shared, opened by a terminal and a friend, and found again at home", async (t) => {
  const server = await startServer(t);
  const [tab, bob] = await roomGame(t, server);
  bob.type("4", "5");
  await tab.play(1, 2, 3);
  await tab.press("Review");
  await tab.sees("Move 2: O played 4", "Play from here");
  await tab.press("Share");
  const link = await tab.page.getByRole("textbox", { name: "Link", exact: true }).inputValue();
  assert.deepEqual([link, tab.page.url()], Array(2).fill(`${server.url}#standard=14253`));
  await server.terminal(link).sees(/Move 2: O played 4/);
  bob.type("moves", "rematch");
  assert.equal((await bob.sees(/http\S+#standard\S+(?=\s)/))[0], link);
  await tab.press("Close");
  await tab.sees("wants a rematch");
  await tab.press("Done", "Accept");
  await tab.sees("You are O");

  await tab.press("Leave", "Against .Bob. You won");
  await tab.sees("Move 2: O played 4");
  await tab.travel();
  await tab.press("Remove: Against");
  await tab.page.reload();
  await tab.sees("Review a game");
  assert.equal(await tab.page.locator("#recent-games li").count(), 0);
});

test("pasted moves open the board, or stay in their field under the cause", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  for (const [text, cause] of [
    ["1. 5-5 5-3 2. 1-1", "Turn 3 is illegal: 11 is in the wrong board"],
    ["55 ".repeat(400), "too long"],
  ]) {
    await tab.type("Moves", text);
    await tab.sees(cause);
    assert.equal(await tab.page.getByLabel("Moves").inputValue(), text);
  }
  for (const text of [
    "1. 5-5 5-3 ½-½",
    "*   bot ultimate from 55,53",
    "(http://a/#ultimate=5553)",
  ]) {
    await tab.type("Moves", text);
    await tab.sees("Turn 2: O played 53");
    await tab.isAt(/^#ultimate=5553$/);
    await tab.press("Leave");
  }
  await tab.page.goto(`${server.url}#ultimate=55533`);
  await tab.sees("Turn 3 is not a board and a cell", "Play a friend");
  await tab.page.goto(`${server.url}#ultimate`);
  await tab.play(55);
  await tab.sees("Turn 1: X tried 55", /X's chances are about \d+%/);
});

test("a first hint names no moves", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.playComputer(1);
  await tab.press("Hint");
  await tab.sees("Every move is as good as any other.");
  assert.equal(await tab.page.locator(".advised").count(), 0);
});

test("Play from here keeps the side that tried a move, and lets side and level be changed", async (t) => {
  const tab = await open(t, `${(await startServer(t)).url}#standard=152347`);
  await tab.sees("Move 5: X played 4");
  await tab.play(7);
  await tab.shows(4, "empty, their best");
  await tab.press("Play from here");
  await tab.sees("O moves next.");
  assert.equal(await tab.page.getByLabel("Your mark").inputValue(), "X");
  await tab.page.getByLabel("Your mark").selectOption("O");
  await tab.page.getByLabel("Opponent").selectOption("6");
  await tab.press("Start");
  await tab.sees("You are O", "Level 6");
});

test("at a mistake, Rate moves rates the moves that its player had", async (t) => {
  const tab = await open(t, `${(await startServer(t)).url}#standard=152347`);
  await tab.sees("Move 5: X played 4");
  await tab.press("Rate moves");
  await tab.sees("each other move was worth to X", "7 (draw)");
  await tab.shows(7, "empty, advised, draw");
  await tab.play(8);
  await tab.sees("Move 5: X tried 8");
});

test("Back from Retry returns to the review, even if the same moves were played again", async (t) => {
  const tab = await open(t, (await startServer(t)).url);
  await tab.playComputer(8);
  await tab.play(1, 2, 4);
  await tab.press("Review", "Retry your mistake");
  await tab.play(4);
  await tab.sees("The computer won");
  await tab.page.reload();
  await tab.sees("The computer won");
  await tab.travel();
  await tab.sees("Move 5: you played 4");
  await tab.travel();
  await tab.sees("Play a friend");
});

test("a second paste opens the second game, which is named, and Share leaves a trial out", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const field = tab.page.getByLabel("Moves");
  for (const [text, summary] of [
    ["a/#standard=14253", "Standard, 5 moves: X won."],
    ["a/#ultimate=55,51,15", "Ultimate, 3 moves: unfinished."],
  ]) {
    if (await tab.button("Leave").count()) await tab.press("Leave");
    await field.pressSequentially(`${text}\n`);
    await tab.sees(summary);
  }
  await tab.page.getByRole("slider").fill("3");
  await tab.play(59);
  await tab.press("Share");
  const link = await tab.page.getByRole("textbox", { name: "Link", exact: true }).inputValue();
  assert.deepEqual([link, tab.page.url()], Array(2).fill(`${server.url}#ultimate=555115`));
  await tab.press("Close", "Leave");
  await tab.type("Moves", "[4, 1, 3, 2, 5] 1-0");
  await tab.sees("counted from 0");
});
