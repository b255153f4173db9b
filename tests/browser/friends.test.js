// Two people find each other, play, and talk.

import assert from "node:assert/strict";
import { test } from "node:test";
import jsQR from "jsqr";
import {
  DESKTOP,
  newProfile,
  open,
  openTab,
  publicGame,
  roomGame,
  Tab,
} from "./support/browser.js";
import { startServer } from "./support/server.js";

test("a terminal's link seats a friend after one tap, and not before", async (t) => {
  const server = await startServer(t);
  const ann = server.terminal("name Ann", "room Café & co. #1.");
  const [link] = await ann.sees(/http\S+(?=\s)/);
  const preview = await open(t, link);
  await preview.sees("Ann", "invites you", "They move first", "Café & co. #1.");
  const friend = await open(t, link);
  await friend.press("Play$");
  await friend.sees("to move", "You are O.");
  ann.type("1", "2", "3");
  await friend.play(4, 5);
  await friend.sees(/Ann. won/, "Three in a row", "1 won");
  await friend.shows(3, "X, last move, winning");
  await ann.sees(/Winner is PLAYER X/);

  ann.type("rematch");
  await friend.sees("wants a rematch");
  assert.equal(await friend.page.title(), "Rematch? Tic-tac-toe");
  await friend.press("Accept");
  await friend.sees("Your turn", "You are X.", "1 won");
  assert.equal(await friend.page.title(), "Your turn! Tic-tac-toe");
  await friend.play(5);
  assert.equal(await friend.page.title(), "Tic-tac-toe");
});

test("an invitation can be scanned, copied without TLS, or typed into a terminal", async (t) => {
  const server = await startServer(t, "--advertise", "http://home.test/");
  const profile = await newProfile(t, { ...DESKTOP, permissions: ["clipboard-read"] });
  const tab = await openTab(profile, `http://home.test:${server.ports.web}/`);
  const link = await tab.invite();
  await tab.page.locator("#qr[width]").waitFor();
  const [pixels, side] = await tab.page.getByLabel("QR code").evaluate((code) => {
    const side = code.width * 4;
    const copy = Object.assign(new OffscreenCanvas(side, side).getContext("2d"), {
      imageSmoothingEnabled: false,
    });
    copy.drawImage(code, 0, 0, side, side);
    return [[...copy.getImageData(0, 0, side, side).data], side];
  });
  assert.equal(jsQR(Uint8ClampedArray.from(pixels), side, side).data, link);

  assert.equal(await tab.page.evaluate(() => isSecureContext), false);
  await tab.press("Copy link");
  await tab.sees("Copied");
  const other = await openTab(profile, server.url);
  assert.equal(await other.page.evaluate(() => navigator.clipboard.readText()), link);

  const [command, room] = (await tab.page.locator("#nc").textContent()).split("\n");
  assert.equal(command, `nc home.test ${server.ports.menu}`);
  server.terminal(room);
  await tab.sees("Your turn");
});

test("an invitation names what the host advertises", async (t) => {
  const urls = ["https://games.example/ttt/", "telnet://nc.example:23"];
  const server = await startServer(t, ...urls.flatMap((url) => ["--advertise", url]));
  const tab = await open(t, server.url);
  assert.match(await tab.invite(), /^https:\/\/games\.example\/ttt\/#room=\w+-/);
  await tab.sees("nc nc.example 23");
});

test("two tabs play each other, in the game that the host of the room chose", async (t) => {
  const server = await startServer(t);
  const profile = await newProfile(t);
  const first = await openTab(profile, server.url);
  await first.choose("Ultimate");
  await first.invite();
  const [page] = await Promise.all([
    profile.waitForEvent("page"),
    first.page.getByRole("link", { name: "Play yourself" }).click(),
  ]);
  const second = new Tab(page);
  await second.press("Play$");
  await second.sees("You are O");
  await second.page.reload();
  await first.play(53);
  await second.sees("Play in the top right board");
  assert.equal(await second.page.locator('.cell[aria-disabled="false"]').count(), 9);
  await second.play(35);
  await first.press("Resign", "Resign");
  await second.sees("You won", "resigned");
  await second.press("Rematch");
  await first.press("No thanks");
  await second.sees("turned down the rematch");
});

test("a friend's wish for ultimate is shown, and met with one tap", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const room = (await tab.invite()).split("#room=")[1];
  server.terminal("variant ultimate", `room ${room}`);
  await tab.sees("would like to play ultimate");
  await tab.press("Play ultimate");
  await tab.shows(55, "empty");
});

test("strangers meet in the queue, and one who is left finds another", async (t) => {
  const server = await startServer(t);
  const [tab, bob] = await publicGame(t, server, ["name Bob", "play", "1"]);
  await tab.shows(1, "O");
  bob.type("quit");
  await tab.sees("You won", /left/);
  await tab.press("New opponent");
  await tab.sees("Looking for an opponent");
  server.terminal("name Cy", "play");
  await tab.sees("Cy", "Your turn");
});

test("players' text stays text, and mute hides it", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const server = await startServer(t, "--motd", `\x1b[1m${markup}\x1b[0m`);
  await (await open(t, server.url)).sees(new RegExp(`^${markup.replace(/[()]/g, ".")}$`));
  await (await open(t, `${server.url}#room=<b>den<%2Fb>`)).sees("<b>den</b>");
  const [tab, bob] = await roomGame(t, server);
  bob.type(`say ${markup}`, "name Robert");
  await tab.sees(markup, "Robert");
  assert.equal(await tab.page.locator("#log img").count(), 0);

  await tab.rename("Zoë");
  await tab.type("Message", "resign");
  await bob.sees(/Zoë.*resign/);
  await tab.page.getByLabel("Message").pressSequentially(`${"a".repeat(201)}\n`);
  await bob.sees(/ a{200}\r/);
  await tab.press("Mute");
  await tab.sees("Player O");
  assert.doesNotMatch(await tab.page.locator("main").innerText(), /Robert|Bob|img/);
  await tab.press("Unmute");
  await tab.sees("Robert", "Your turn");
});

test("a name is kept for the next visit, and a host can turn chat off", async (t) => {
  const server = await startServer(t, "--no-chat");
  const profile = await newProfile(t);
  const first = await openTab(profile, server.url);
  await first.rename("Ann");
  await first.button("Ann").waitFor();
  const second = await openTab(profile, `${server.url}#room=den`);
  await second.press("Play$");
  await server.terminal("room den").sees(/Ann/);
  await second.sees("You are");
  assert.equal(await second.page.getByLabel("Message").isVisible(), false);
  assert.equal(await second.button("Mute").count(), 0);
  assert.deepEqual(await profile.cookies(), []);
});

test("a spectator follows a game, and is given a way on when it is over", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.press("Watch a game");
  await tab.sees("No public game");
  const ann = server.terminal("name Ann", "play");
  await ann.sees(/Waiting/);
  const bob = server.terminal("name Bob", "play");
  await ann.sees(/Choose one/);
  await tab.press("Ann against Bob");
  await tab.sees("You are watching");
  ann.type("1", "2", "3");
  bob.type("4", "5");
  await tab.sees(/Ann. won/);
  await tab.press("Other games");
  await tab.sees("No public game");
});

test("a third person in a room watches, and is offered a seat that comes free", async (t) => {
  const server = await startServer(t);
  const [first, bob] = await roomGame(t, server);
  const third = await open(t, `${server.url}#room=den`);
  await third.press("Watch");
  await third.sees("Both seats are taken");
  await first.play(5);
  await third.shows(5, "X");
  bob.type("quit");
  await third.press("Take the seat");
  await first.sees("You are");
  await third.sees(/You are [XO]/);
});

test("a room's name that is refused is explained on the first screen", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, `${server.url}#room=${"long".repeat(400)}`);
  await tab.sees("1 to 32 characters", "Play a friend");
  await tab.type("Room name", " Den ");
  await tab.sees("Waiting for your friend");
  server.terminal("room den");
  await tab.sees("Your turn");
});

test("a friend who opens an invitation after its tab was closed gets its game, and begins", async (t) => {
  const server = await startServer(t);
  const profile = await newProfile(t);
  const first = await openTab(profile, server.url);
  await first.choose("Ultimate");
  const link = await first.invite();
  await first.press("Leave");
  await first.sees("Play a friend");
  await first.page.close();
  const friend = await open(t, link);
  await friend.press("Play$");
  await friend.play(53);
  await friend.type("Message", "Your move");
  await friend.sees("is not here now", "will see that when they come");
  await friend.page.close();

  const stranger = await open(t, link);
  await stranger.press("Watch");
  await stranger.shows(53, "X");
  assert.equal(await stranger.button("Resign").count(), 0);
  const again = await openTab(profile, link);
  await again.sees("Your turn", "Your move");
  await again.play(35);
  await stranger.shows(35, "O");
});

test("an offer of a rematch waits for a friend, and no reload accepts it", async (t) => {
  const server = await startServer(t);
  const profile = await newProfile(t);
  const ann = await openTab(profile, server.url);
  const link = await ann.invite();
  const bob = await open(t, link);
  await bob.press("Play$");
  await ann.play(5);
  await bob.play(1);
  await ann.press("Resign", "Resign");
  await ann.page.close();
  await bob.sees("is not here");
  await bob.press("Rematch");
  await bob.sees("You asked for a rematch");
  await bob.page.reload();
  await bob.sees("You asked for a rematch", "1 won");

  const again = await openTab(profile, link);
  await again.sees("wants a rematch");
  await again.page.reload();
  await again.sees("wants a rematch");
  await again.press("Accept");
  await bob.sees("Your turn", "1 won");
});

test("a sender who opens their link in another browser is warned, and the friend still gets in", async (t) => {
  const server = await startServer(t);
  const ann = await open(t, server.url);
  await ann.rename("Ann");
  const link = await ann.invite();
  const mistaken = await open(t, link);
  await mistaken.sees("invites you", "If you sent this link, do not play here");
  await mistaken.press("Play$");
  await ann.play(5);
  await mistaken.page.close();
  await ann.sees("is not here now");

  const friend = await open(t, link);
  await friend.sees(/Ann.? invites you/, "It is your turn");
  await friend.press("Play$");
  await ann.sees("Someone has joined");
  await friend.shows(5, "X");
  await friend.play(1);
  await ann.shows(1, "O");
});

test("chat in a named room is not promised to an absent opponent, and nor is their seat", async (t) => {
  const server = await startServer(t);
  const [tab, bob] = await roomGame(t, server);
  bob.type("4", "5");
  await tab.play(1, 2, 3);
  bob.hangUp();
  await tab.sees("is not here. Anyone with the link can join.");
  await tab.type("Message", "Again?");
  await tab.sees("They may miss that");
  server.terminal("name Cy", "room den");
  await tab.sees("Someone has joined", "Your turn");
});
