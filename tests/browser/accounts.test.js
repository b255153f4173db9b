// Accounts on the page: keeping a name, other devices, challenges and results.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { DESKTOP, newProfile, open, openTab } from "./support/browser.js";
import { newFolder, startServer } from "./support/server.js";

/** Registers `name` on the page, and returns the private link. */
async function keep(tab, name) {
  await tab.page.locator("#rename").click();
  await tab.page.getByRole("textbox", { name: "Your name" }).fill(name);
  await tab.press("Keep this name");
  await tab.sees("This link is the only key");
  const link = await tab.page.getByRole("textbox", { name: "Private link" }).inputValue();
  await tab.press("Close");
  return link;
}

/** A terminal that has registered `name`, and its login link. */
async function member(server, name) {
  const client = server.terminal(`register ${name}`);
  const [link] = await client.sees(/http\S+#login=\S+(?=\s)/);
  return [client, link];
}

const isCalled = (tab, name) => tab.page.locator("#rename").getByText(name).waitFor();

test("Keep this name brings the browser's games along, and one link opens them elsewhere", async (t) => {
  const server = await startServer(t);
  const phone = await open(t, server.url);
  await phone.rename("Ann");
  const bob = server.terminal("name Bob", await phone.invite());
  await phone.play(5);
  await phone.press("Leave");
  await phone.sees("You are");
  await phone.press("Keep this name");
  await phone.sees("This server forgets accounts when it stops.", "login ");
  const link = await phone.page.getByRole("textbox", { name: "Private link" }).inputValue();
  bob.type("1");
  await bob.sees(/You played 1/);

  const desktop = await open(t, link, DESKTOP);
  await desktop.sees("Your turn");
  assert.deepEqual(await desktop.rows(), ["Against Bob Your turn, standard"]);
  assert.equal(desktop.page.url(), server.url);
  await desktop.press("Against");
  await desktop.play(9);
  await bob.sees(/Ann\* \(X\) played 9/);
  await desktop.page.reload();
  await desktop.shows(9, "X, last move");
  await phone.press("Close");
  await phone.page.locator("#account-games").getByText("Their turn").waitFor();
  assert.equal((await phone.rows()).length, 1);
});

test("a challenge is made, declined, accepted, and ends in the standings and the history", async (t) => {
  const server = await startServer(t);
  const ann = await open(t, server.url);
  await keep(ann, "Ann");
  const [bob] = await member(server, "Bob");
  await ann.press("Challenge Bob");
  await ann.sees("Waiting for");
  await bob.sees(/Ann challenges you/);
  bob.type("decline");
  await ann.sees("That challenge is off.", "Play a friend");

  bob.type("challenge Ann");
  await ann.press("Decline");
  await bob.sees(/Ann has declined/);
  bob.type("challenge Ann O", "4", "5");
  await ann.press("\\W*Bob\\W* challenges you");
  await ann.play(1, 2, 3);
  await ann.sees("You won");
  await ann.press("Leave", "Standings");
  await ann.sees("1662");
  assert.match(await ann.page.locator("#ranks").innerText(), /1\W+Ann\W+1662\s1\s0\s0\s2\W+Bob/);
  await ann.press("Leave", "Your history", "Against");
  await ann.isAt(/standard=14253/);
  await ann.page.locator("#graph").waitFor();
  await ann.travel();
  await ann.sees("Your history", "You won");
});

test("a long history comes in pages", async (t) => {
  const server = await startServer(t);
  const [[ann, link], [bob]] = [await member(server, "Ann"), await member(server, "Bob")];
  for (let games = 1; games <= 21; games++) {
    ann.type("challenge Bob", "1", "2", "3");
    await ann.sees(/starts when Bob/);
    bob.type("resume", "4", "5");
    for (const each of [ann, bob]) await each.sees(/Winner is/);
  }
  const tab = await open(t, link);
  await tab.press("Your history", "Next");
  const games = tab.page.getByRole("button", { name: "Against" });
  await tab.page.locator("#later[aria-disabled=true]").waitFor();
  assert.equal(await games.count(), 1);
  await tab.press("Previous");
  await games.nth(19).waitFor();
});

test("a challenge is told in another game, and can be taken back", async (t) => {
  const server = await startServer(t);
  const ann = await open(t, server.url);
  await keep(ann, "Ann");
  const [bob] = await member(server, "Bob");
  await ann.press("Challenge Bob", "Take the challenge back");
  await ann.playComputer(1);
  bob.type("games", "challenge Ann");
  await bob.sees(/no games of your own/);
  await ann.sees("challenges you.");
});

test("a login link asks before it replaces another account, and a wrong one changes nothing", async (t) => {
  const server = await startServer(t);
  const [, bobs] = await member(server, "Bob");
  const profile = await newProfile(t);
  const tab = await openTab(profile, server.url);
  await keep(tab, "Ann");
  const second = await openTab(profile, bobs);
  await second.sees("It replaces your account here.");
  await second.press("Cancel");
  await second.page.goto(`${server.url}#login=aaaaa-bbbbb-ccccc`);
  await second.press("Log in");
  await second.sees("That link's key is wrong");
  await second.page.reload();
  await isCalled(second, "Ann*");
  await second.page.goto(bobs);
  await second.press("Log in");
  for (const each of [second, tab]) await isCalled(each, "Bob*");
});

test("a taken name says so, also to a guest who had it first", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  await tab.rename("Bob");
  await member(server, "Bob");
  await tab.page.reload();
  await tab.sees("is an account's now");
  await tab.rename("B0b");
  await tab.sees("An account has that name");
});

test("a new link ends the old one, and logging out leaves no key behind", async (t) => {
  const server = await startServer(t);
  const phone = await open(t, server.url);
  const old = await open(t, await keep(phone, "Ann"));
  await old.sees("Who is on");
  await phone.invite();
  await phone.page.locator("#rename").click();
  await phone.press("Replace the private link", "Replace");
  await old.sees("has a new key");
  await old.press("Reconnect");
  await old.sees("no longer works here");
  await phone.press("Close");
  await phone.page.locator("#rename").click();
  await phone.press("Log out", "Log out");
  await isCalled(phone, "Name");
  const items = await phone.page.evaluate(() => Object.keys(localStorage));
  assert.deepEqual(
    items.filter((it) => /account|game/.test(it)),
    [],
  );
});

test("the page logs in again after a restart, and can delete the account", async (t) => {
  const folder = newFolder();
  const server = await startServer(t, "--data-dir", folder);
  const tab = await open(t, server.url);
  await keep(tab, "Ann");
  await server.stop("SIGTERM");
  const next = await startServer(t, "--data-dir", folder, "--web-port", server.ports.web);
  const [bob] = await member(next, "Bob");
  bob.type("challenge Ann");
  await tab.sees("challenges you");
  await tab.page.locator("#rename").click();
  await tab.press("Delete the account", "Delete");
  await bob.sees(/The account Ann has been deleted/);
  await isCalled(tab, "Name");
});

test("an account that version 1 of the page has saved opens its games in version 3 of the store", async (t) => {
  const folder = newFolder();
  copyFileSync(new URL("../stores/version-3.sqlite", import.meta.url), `${folder}/rooms-0.sqlite`);
  const server = await startServer(t, "--data-dir", folder);
  const profile = await newProfile(t);
  const items = JSON.parse(readFileSync(new URL("support/saved-account-1.json", import.meta.url)));
  const blank = await openTab(profile, `${server.url}health`);
  await blank.page.evaluate((items) => void Object.assign(localStorage, items), items);
  const tab = await openTab(profile, server.url);
  await tab.sees("challenges you");
  await isCalled(tab, "Ann*");
});
