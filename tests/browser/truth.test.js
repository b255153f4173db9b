// What the page says is what happened, and it starts nothing by itself.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, open, openTab, publicGame, roomGame } from "./support/browser.js";
import { startRelay, startServer } from "./support/server.js";

const says = (tab, text) => tab.page.getByText(text).filter({ visible: true }).count();

/** Fails unless the queue is empty, once the page has had its answers from `server`. */
async function nobodyIsQueued(tab, server) {
  await tab.rename("Ann");
  await server.terminal("play", "board").sees(/(Waiting for an opponent[\s\S]*){2}/);
}

test("a player who reads the rules is warned before a stranger's game is cancelled", async (t) => {
  const server = await startServer(t, "--turn-timeout", "16s");
  const tab = await open(t, server.url);
  await tab.press("Play a stranger", "Rules");
  await server.terminal("play").sees(/you are O/);
  await tab.page.getByRole("dialog").getByText("Move now, or the game may be").waitFor();
  server.terminal("play");
  await tab.press("Got it");
  await tab.sees("Game cancelled", "You made no first move.");
});

test("both are told who ran out of time before the game began", async (t) => {
  const server = await startServer(t, "--turn-timeout", "3s");
  const [slow, other] = [await open(t, server.url), await open(t, server.url)];
  await slow.rename("Ann");
  for (const tab of [slow, other]) {
    await tab.type("Room name", "den");
    await tab.sees(/Waiting for your friend|You are O/);
  }
  await slow.sees("You ran out of time.");
  await other.sees(/cancelled\. .Ann. ran out of time/, "Waiting for your friend");
});

test("a killed server is named as the cause, also after a reload", async (t) => {
  const server = await startServer(t);
  const [tab] = await publicGame(t, server, ["play", "1"]);
  await server.stop("SIGKILL");
  const next = await startServer(t, "--web-port", server.ports.web);
  await tab.sees("Game interrupted", "has been restarted");
  await tab.page.reload();
  await tab.sees("has been restarted");
  await nobodyIsQueued(tab, next);
});

test("a public game that ended during an outage has its result, also after a reload", async (t) => {
  for (const [grace, line, ...texts] of [
    ["1s", "", /Bob. won/, "You did not come back in time."],
    ["30s", "quit", "You won", /Bob. left/],
  ]) {
    const server = await startServer(t, "--reconnect-grace", grace);
    const relay = await startRelay(t, server);
    const [tab, bob] = await publicGame(t, server, ["name Bob", "play", "1"], relay.url);
    await tab.shows(1, "O");
    relay.cut();
    await bob.sees(/lost the connection/);
    bob.type(line);
    await bob.sees(/Winner is/);
    relay.mend();
    await tab.sees(...texts);
    await tab.page.reload();
    await tab.sees(...texts);
    await nobodyIsQueued(tab, server);
    await tab.press("Leave");
    assert.match((await tab.rows("#recent-games"))[0], /^Against Bob You (won|lost)/);
  }
});

test("an offer of a rematch is not shown once the opponent has left", async (t) => {
  const [tab, bob] = await roomGame(t, await startServer(t));
  bob.type("4", "5");
  await tab.play(1, 2, 3);
  await tab.press("Rematch");
  await tab.sees("You asked for a rematch");
  bob.type("leave");
  await tab.sees(/Bob. has left\. Anyone with the link can join/);
  assert.equal(await says(tab, /asked/i), 0);
});

test("whoever resigns before a named room's game began keeps no dead key, and can wait again", async (t) => {
  const server = await startServer(t);
  const [tab] = await roomGame(t, server);
  await tab.press("Resign", "Resign");
  await tab.sees("You resigned. You have left your seat.");
  await tab.page.reload();
  await tab.press("Options");
  assert.equal(await tab.button("Continue on").count(), 0);
  const home = await openTab(tab.page.context(), server.url);
  await home.sees("Play a friend");
  assert.deepEqual(await home.rows(), []);
  await tab.press("Close", "Wait here");
  await tab.sees("You are O");
});

test("the clock of a player who has closed their tab shows the time that they really have", async (t) => {
  const server = await startServer(t, "--reconnect-grace", "8s");
  const [leaver, stayer] = [await open(t, server.url), await open(t, server.url)];
  for (const tab of [leaver, stayer]) {
    await tab.type("Room name", "den");
    await tab.sees(/Waiting for your friend|You are O/);
  }
  await leaver.page.close();
  await stayer.sees("lost the connection", /^0:0[0-8]$/);
  await stayer.sees(/cancelled\. .guest\d+. did not come back in time/);
});

test("a named room whose players are both absent has not expired", async (t) => {
  const server = await startServer(t);
  const [tab, bob] = await roomGame(t, server);
  bob.type("1");
  await tab.play(5);
  await tab.shows(1, "O");
  await tab.page.close();
  await bob.sees(/lost the connection/);
  bob.hangUp();
  const visitor = await open(t, `${server.url}#room=den`);
  await visitor.sees("Both players are away", "opens a new room");
  await visitor.press("Play$");
  await visitor.sees("Waiting for your friend");
});

test("a friend in a terminal is sent the room's name only while that gives their seat", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const bob = server.terminal(await tab.invite());
  const [back] = await bob.sees(/back [\w-]{17}/);
  await tab.play(5);
  bob.hangUp();
  await tab.press("Send link");
  await tab.sees(/\nroom \w+-/);
  await tab.press("Close");
  const again = server.terminal(back, "1");
  await tab.play(9);
  again.hangUp();
  await tab.press("Send link");
  await tab.sees("they need the key", "back THEIR-KEY");
});

test("a tab that another has replaced is left with no question", async (t) => {
  const server = await startServer(t);
  const [first, bob] = await roomGame(t, server);
  bob.type("1");
  await first.play(5);
  await first.shows(1, "O");
  const second = await openTab(first.page.context(), first.page.url());
  await first.sees("opened in another tab");
  await first.press("Leave");
  await first.sees("Your games");
  await second.play(9);
});

test("a spectator who is cut off at the last move sees the result", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const ann = server.terminal("name Ann", "play", "1", "2");
  await ann.sees(/Queued/);
  await server.terminal("play", "4", "5").sees(/You played 5/);
  const tab = await open(t, relay.url);
  await tab.press("Watch a game", "Ann");
  await tab.sees("You are watching");
  relay.cut();
  ann.type("3");
  await ann.sees(/Winner is/);
  relay.mend();
  await tab.sees(/Ann. won/, "Three in a row");
  await tab.shows(3, "X, last move, winning");
});

test("the review of a resigned game says so, also when it is opened again", async (t) => {
  const [tab, bob] = await roomGame(t, await startServer(t));
  bob.type("1");
  await tab.play(5, 9);
  bob.type("resign");
  await tab.press("Review");
  await tab.sees("Standard, 3 moves: O resigned.");
  await tab.press("Leave", "Against .Bob");
  await tab.sees("Standard, 3 moves: O resigned.");
});

test("after a stop has cancelled a public game, nothing joins the queue", async (t) => {
  const server = await startServer(t, "--shutdown-grace", "0");
  const [tab] = await publicGame(t, server, ["play", "1"]);
  await server.stop("SIGTERM");
  await tab.sees("The server ended it.");
  const next = await startServer(t, "--web-port", server.ports.web);
  await tab.page.locator("#banner").waitFor({ state: "hidden" });
  await tab.page.reload();
  await tab.sees("The server ended it.");
  await (await open(t, tab.page.url())).sees("Play a friend");
  await nobodyIsQueued(tab, next);
});

test("a seat keeps its name on another device, until its player changes theirs there", async (t) => {
  const server = await startServer(t);
  const phone = await open(t, server.url);
  await phone.rename("Ann");
  const bob = server.terminal(await phone.invite());
  await phone.play(5);
  await phone.press("Options", "Continue on another device");
  const link = await phone.page.getByRole("textbox", { name: "Private link" }).inputValue();
  const shared = await openTab(await newProfile(t), server.url);
  await shared.rename("Dad");
  await shared.page.goto(link);
  await shared.press("Continue");
  await shared.sees("to move");
  await shared.page.reload();
  await shared.page.locator('#send[aria-disabled="false"]').waitFor();
  await shared.type("Message", "one");
  await bob.sees(/<Ann> one/);
  await shared.button("Ann").waitFor();
  await shared.press("Leave");
  await shared.rename("Annie");
  await shared.press("Against");
  await shared.sees("to move");
  await shared.type("Message", "two");
  await bob.sees(/<Annie> two/);
});

test("a name of spaces is answered, and a long list of games says that it is cut", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.type("Room name", "   ");
  await tab.sees("Type a room's name first");
  for (let players = 0; players < 42; players++) server.terminal("play");
  await tab.press("Watch a game");
  await tab.sees("These are the newest 20 of 21 games.");
});
