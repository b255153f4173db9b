// Games that wait: over closed tabs, closed browsers, and on other devices.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { DESKTOP, newProfile, open, openTab, startBrowser } from "./support/browser.js";
import { newFolder, startServer } from "./support/server.js";

/** Invites a terminal called `name`, and makes the first move. */
async function startAgainst(tab, server, name) {
  const link = await tab.invite();
  const friend = server.terminal(`name ${name}`, link);
  await tab.play(5);
  return [friend, link];
}

test("closing the browser and restarting the server lose nothing", async (t) => {
  const [folder, store] = [newFolder(), ["--data-dir", newFolder()]];
  const server = await startServer(t, ...store);
  let browser = await startBrowser(t, folder);
  let tab = await openTab(browser, server.url);
  await tab.rename("Ann");
  const [bob] = await startAgainst(tab, server, "Bob");
  await tab.press("Leave");
  await tab.playComputer(1);
  await tab.winAGame();
  await tab.press("Leave");
  await tab.playComputer(2, "Ultimate");
  await tab.play(55);
  await tab.sees("Your turn");
  await browser.close();
  bob.type("1", "say Your go");
  await bob.sees(/Your go/);
  await server.stop("SIGTERM");
  await startServer(t, "--web-port", server.ports.web, ...store);

  browser = await startBrowser(t, folder);
  tab = await openTab(browser, server.url);
  await tab.sees("Your turn, standard");
  assert.deepEqual(await tab.rows(), [
    "Against Bob Your turn, standard 1 new message",
    "Computer, level 2 Your turn, ultimate",
  ]);
  assert.equal(await tab.page.title(), "Your turn! Tic-tac-toe");
  assert.equal(await tab.page.getByLabel("Level", { exact: true }).inputValue(), "2");
  assert.ok(await tab.page.getByRole("radio", { name: "Ultimate" }).isChecked());
  await tab.choose("Standard");
  assert.deepEqual(await tab.page.getByText("beaten").allTextContents(), ["Level 1, beaten"]);
  await tab.press("Computer, level 2", "Undo");
  await tab.shows(55, "empty");
  await tab.press("Leave", "Against .Bob");
  await tab.sees("Your go", "Ann");
  await tab.play(9);
});

test("the list follows its games and closes no other tab, and a link returns to the seat", async (t) => {
  const server = await startServer(t);
  const profile = await newProfile(t);
  const playing = await openTab(profile, server.url);
  const [bob, link] = await startAgainst(playing, server, "Bob");
  await playing.press("Leave");
  await startAgainst(playing, server, "Cy");
  const home = await openTab(profile, server.url);
  await home.sees("They are here");
  assert.deepEqual(await home.rows(), [
    "Against Cy Their turn, standard",
    "Against Bob Their turn, standard They are here",
  ]);
  bob.type("1");
  await home.sees("Your turn");
  assert.match((await home.rows())[0], /Bob Your turn/);
  assert.equal(await home.page.getByRole("listitem").first().locator("i.X, i.O").count(), 2);
  assert.equal(await playing.page.locator("#banner").isVisible(), false);

  await (await openTab(profile, `${link.toUpperCase()}).`)).play(9);
  await bob.sees(/played 9/);
});

test("a host who opens their own link is back in their seat, and the other stays free", async (t) => {
  const server = await startServer(t, "--motd", "Be kind");
  const profile = await newProfile(t);
  const first = await openTab(profile, server.url);
  await first.rename("Ann");
  await first.choose("Ultimate");
  const link = await first.invite();
  const again = await openTab(profile, link);
  await again.sees("Waiting for your friend", /ultimate.*Ann.*You move first/, "Be kind");
  await again.page.close();
  const friend = await open(t, link);
  await friend.sees(/Ann. invites you/, /ultimate.*You move first/, "Be kind");
  await friend.press("Play$");
  await friend.play(55);
  await friend.press("Send link");
  assert.equal(await friend.page.getByRole("textbox", { name: "Link" }).inputValue(), link);
});

test("a link that was opened three times gives one seat", async (t) => {
  const server = await startServer(t);
  const profile = await newProfile(t);
  const tabs = [];
  while (tabs.length < 3) tabs.push(await openTab(profile, `${server.url}#room=den`));
  for (const tab of tabs.slice(0, 2)) {
    await tab.press("Play$");
    await tab.sees("Waiting for your friend");
  }
  await tabs[2].page.reload();
  await tabs[2].sees("Waiting for your friend");
  await tabs[1].sees("opened in another tab");
});

test("a room that has expired says so, and any entry can be removed", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const [, link] = await startAgainst(tab, server, "Bob");
  await tab.press("Leave");
  await tab.playComputer(8);
  await tab.play(1);
  await tab.press("Leave");
  await server.stop("SIGKILL");
  await startServer(t, "--web-port", server.ports.web);
  await tab.sees("Expired");
  await tab.page.goto(link);
  await tab.sees("it has expired");
  await tab.press("Leave", "Remove: Against", "Remove: Computer", "Keep it");
  assert.deepEqual(await tab.rows(), ["Computer, level 8 Your turn, standard"]);
  await tab.press("Remove: Computer", "Remove$");
  await tab.page.reload();
  await tab.sees("Play a friend");
  assert.deepEqual(await tab.rows(), []);
});

test("a private link moves a seat after a tap, and leaves no key in the address", async (t) => {
  const server = await startServer(t);
  const phone = await open(t, server.url);
  const [bob] = await startAgainst(phone, server, "Bob");
  await phone.press("Options", "Continue on another device");
  await phone.sees("This is not the invitation");
  const link = await phone.page.getByRole("textbox", { name: "Private link" }).inputValue();
  const [, back] = (await phone.page.locator("#nc").textContent()).split("\n");

  const laptop = await open(t, `${link}.`, DESKTOP);
  await laptop.sees("Continue your game here", /Bob. to move/);
  await laptop.page.reload();
  await laptop.sees("Continue your game here");
  const addresses = () => navigation.entries().map((it) => new URL(it.url).hash);
  assert.deepEqual(await laptop.page.evaluate(addresses), ["", "#seat"]);
  assert.equal(await phone.page.locator("#banner").isVisible(), false);
  await laptop.press("Continue");
  bob.type("1");
  await laptop.play(9);
  await phone.sees("on another device.");
  await server.terminal(back).sees(/you are X/);
  await (await open(t, link.slice(0, -3))).sees("This link leads to no seat");
});

test("what a release has saved is opened whole, and a damaged item harms no other", async (t) => {
  const saved = JSON.parse(readFileSync(new URL("support/saved-version-1.json", import.meta.url)));
  const damaged = { "tictactoe:game:1:/#a": '{"kind":', "tictactoe:game:1:/#b": "7" };
  const server = await startServer(t);
  const tab = await open(t, `${server.url}health`);
  await tab.page.evaluate((items) => Object.assign(localStorage, items), { ...saved, ...damaged });
  await tab.page.goto(server.url);
  await tab.sees("Zoë", "Expired");
  assert.deepEqual(await tab.rows(), [
    "Computer, level 8 Your turn, standard",
    "Against Bob Expired, standard",
  ]);
  const choices = await tab.page
    .locator("#home select")
    .evaluateAll((all) => all.map((it) => it.value));
  assert.deepEqual(choices, ["5", "O"]);
  assert.deepEqual(await tab.page.getByText("beaten").allTextContents(), ["Level 4, beaten"]);
  await tab.press("Options");
  assert.equal(await tab.page.getByLabel("A sound").isChecked(), false);
  await tab.press("Close", "Computer, level 6 You lost, standard");
  await tab.sees("Move 5: you played 4");
  await tab.press("Leave", "Computer, level 8");
  await tab.sees("2 won", "1 drawn");
  await tab.shows(5, "O, last move");
});

test("a turn is told by a sound, the icon, and a notification once that is asked for", async (t) => {
  const server = await startServer(t);
  const profile = await newProfile(t, { ...DESKTOP, permissions: ["notifications"] });
  await profile.addInitScript(() => {
    const { start } = OscillatorNode.prototype;
    window.tones = 0;
    OscillatorNode.prototype.start = function (...when) {
      window.tones++;
      start.apply(this, when);
    };
    // Under Playwright every page has the focus.
    document.hasFocus = () => false;
  });
  const tab = await openTab(profile, server.url);
  const [bob] = await startAgainst(tab, server, "Bob");
  const tones = () => tab.page.evaluate(() => window.tones);
  const icon = () => tab.page.locator("#icon").getAttribute("href");
  const [before, plainIcon] = [await tones(), await icon()];
  bob.type("1");
  await tab.sees("Your turn");
  assert.equal(await tones(), before + 1);
  assert.notEqual(await icon(), plainIcon);

  await tab.press("Options");
  await tab.page.getByLabel("A sound").click();
  const [worker] = await Promise.all([
    profile.waitForEvent("serviceworker"),
    tab.page.getByLabel("A notification").click(),
  ]);
  await tab.press("Close");
  await tab.play(9);
  const shown = worker.evaluate(
    () =>
      new Promise((resolve) => {
        const show = registration.showNotification.bind(registration);
        registration.showNotification = (title, options) =>
          show(title, options).then(() => resolve(options.body));
      }),
  );
  await tab.press("Leave");
  bob.type("2");
  assert.match(await shown, /^Your turn against .Bob/);
  assert.equal(await tones(), before + 1);
});

test("neither an idle timeout nor a stop ends a game against the computer, or stales the list", async (t) => {
  const server = await startServer(t, "--idle-timeout", "5s", "--shutdown-grace", "0");
  const tab = await open(t, server.url);
  const [bob] = await startAgainst(tab, server, "Bob");
  await tab.press("Leave");
  await (await tab.page.waitForEvent("websocket")).waitForEvent("framereceived");
  bob.type("1");
  await tab.sees("Your turn, standard");

  await tab.playComputer(8);
  await tab.play(1);
  await tab.sees("nothing to do");
  await tab.press("Reconnect");
  await tab.play(2);
  await tab.shows(3, "O");
  await server.stop("SIGTERM");
  await tab.sees("The server is stopping");
  await tab.press("Leave", "Computer, level 8");
  await startServer(t, "--web-port", server.ports.web);
  await tab.shows(3, "O, last move");
});
