// What the page saves belongs to the right room, game and tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, openTab, publicGame, roomGame } from "./support/browser.js";
import { startServer } from "./support/server.js";

const draftOf = (tab) => tab.page.getByLabel("Message").inputValue();

test("mute and a draft stay with their room, over a closed tab and on the first screen", async (t) => {
  const server = await startServer(t);
  const first = await open(t, server.url);
  const troll = server.terminal("name Troll", await first.invite(), "1");
  await first.play(5, 9);
  troll.type("resign");
  await first.sees("You won");
  await first.press("Mute");
  await first.page.getByLabel("Message").fill("Please stop");
  await first.press("Leave");
  troll.type("say Nasty");
  await troll.sees(/will see that/);
  server.terminal("name Cy", await first.invite());
  await first.sees("Cy");
  assert.deepEqual([await draftOf(first), await first.button("Mute").count()], ["", 1]);
  await first.page.close();

  const tab = await openTab(first.page.context(), server.url);
  await tab.sees("Against a muted player", "They are here");
  assert.doesNotMatch(await tab.page.locator("main").innerText(), /Troll|new message/);
  await tab.page.locator("#own").getByText("Against a muted player").click();
  await tab.button("Unmute").waitFor();
  assert.equal(await draftOf(tab), "Please stop");
  assert.doesNotMatch(await tab.page.locator("main").innerText(), /Troll|Nasty/);
});

test("neither a draft, nor mute, nor the chat follows a player to the next stranger", async (t) => {
  const server = await startServer(t);
  const [tab, bob] = await publicGame(t, server, ["name Bob", "play"]);
  bob.type("say Hello");
  await tab.sees("Hello");
  await tab.press("Mute");
  await tab.page.getByLabel("Message").fill("Dear Bob");
  await server.terminal("name Cy", "play").sees(/Waiting for an opponent/);
  bob.type("resign");
  await tab.sees("Cy", "The last game was cancelled. Player O resigned.");
  assert.deepEqual([await draftOf(tab), await tab.page.locator("#log p").count()], ["", 0]);
});

test("a draft is not kept for whoever takes the seat of an opponent who has left", async (t) => {
  const [tab, bob] = await roomGame(t, await startServer(t));
  await tab.page.getByLabel("Message").fill("Dear Bob");
  bob.type("leave");
  await tab.sees("Waiting for your friend");
  bob.type("name Cy", "room den");
  await tab.sees("Cy");
  assert.equal(await draftOf(tab), "");
});

test("two games with the same moves are both kept, each with its own side", async (t) => {
  const [tab, bob] = await roomGame(t, await startServer(t));
  bob.type("4", "5");
  await tab.play(1, 2, 3);
  bob.type("rematch", "1", "2", "3");
  await tab.press("Accept");
  await tab.sees("You are O");
  await tab.play(4, 5);
  await tab.sees(/Bob. won/);
  await tab.page.reload();
  await tab.press("Leave");
  const results = (await tab.rows("#recent-games")).map((it) => it.split(",")[0]);
  assert.deepEqual(results, ["Against Bob You lost", "Against Bob You won"]);
  await tab.press("Against .Bob. You won");
  await tab.sees("Standard, 5 moves: you won.");
});

test("a game against the computer belongs to the tab that opened it last", async (t) => {
  const first = await open(t, (await startServer(t)).url);
  await first.playComputer(8);
  await first.play(1);
  await first.shows(5, "O");
  const second = await openTab(first.page.context(), first.page.url());
  await first.sees("opened in another tab");
  await second.play(2);
  await second.shows(3, "O");
  await first.press("Reconnect");
  await first.shows(3, "O, last move");
  await second.sees("opened in another tab");
});

test("a win from a position that was set up beats no level, also once it has been saved", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.page.getByLabel("Level", { exact: true }).selectOption("8");
  await tab.type("Moves", "1 2 5 9");
  await tab.page.locator("#progress").waitFor({ state: "hidden" });
  await tab.page.getByRole("slider").fill("4");
  await tab.press("Play from here", "Start");
  await tab.play(4);
  await tab.press("Leave", "Computer, level 8 Your turn");
  await tab.sees("Your turn");
  await tab.play((await tab.page.locator('[data-move="6"].O').count()) ? 7 : 6);
  await tab.sees("You won");
  await tab.press("Leave");
  assert.equal(await tab.page.getByText("beaten").count(), 0);
});

test("Retry leaves no row until a move is made, and none twice", async (t) => {
  const tab = await open(t, `${(await startServer(t)).url}#standard=152347`);
  for (const moves of [[], [], [7], [7]]) {
    await tab.press("Retry");
    await tab.sees("Your turn");
    await tab.play(...moves);
    if (moves.length) await tab.shows(4, "O");
    await tab.travel();
  }
  await tab.sees("Move 5: X played 4");
  await tab.press("Leave");
  assert.deepEqual(await tab.rows(), ["Computer, level 3 Your turn, standard"]);
});

test("an invitation that was never sent is used again, and one that was is not", async (t) => {
  const tab = await open(t, (await startServer(t)).url);
  const links = [];
  for (const buttons of [[], [], ["Copy link"], [], ["New link"]]) {
    links.push(await tab.invite());
    await tab.press(...buttons);
    await tab.isAt(/^#room=/);
    await tab.travel();
  }
  assert.deepEqual(
    links.map((it) => links.indexOf(it)),
    [0, 0, 0, 3, 3],
  );
  await tab.sees("Your games");
  assert.equal(new Set(await tab.rows()).size, 3);
});

test("removing a running invitation resigns it, and says so first", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const bob = server.terminal(await tab.invite(), "1");
  await tab.play(5, 9);
  await tab.press("Leave", "Remove: Against");
  await tab.sees("Resign this game, and remove it?");
  await tab.press("Resign");
  await bob.sees(/Winner is PLAYER O[\s\S]*resigned/);
  await tab.page.locator("#own").waitFor({ state: "hidden" });
});

test("the first screen marks a friend who waits in your room, and unread chat", async (t) => {
  const server = await startServer(t);
  const first = await open(t, server.url);
  await first.type("Room name", "den");
  await first.sees("Waiting for your friend");
  await first.page.close();
  const tab = await openTab(first.page.context(), server.url);
  await tab.sees("Not started");
  server.terminal("name Bob", "room den", "say Ready?", "say Hello?");
  await tab.sees("2 new messages");
  assert.deepEqual(await tab.rows(), [
    "Against Bob Waits for you, standard They are here, 2 new messages",
  ]);
  assert.equal(await tab.page.title(), "Waiting for you! Tic-tac-toe");
  await tab.press("Against");
  await tab.sees("Ready?", "You are O");
});
