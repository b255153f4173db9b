// Every screen, at each size and in each set of colours. With SCREENSHOTS=FOLDER, saves them too.
// This is the longest file, and its name makes it start first.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import axe from "axe-core";
import { DESKTOP, newProfile, open, openTab, PHONE } from "./support/browser.js";
import { newFolder, startServer } from "./support/server.js";

const phone = (width, height) => ({ ...PHONE, viewport: { width, height }, deviceScaleFactor: 2 });
const DEVICES = {
  phone: phone(360, 640),
  "small-dark": { ...phone(320, 568), colorScheme: "dark" },
  landscape: phone(568, 320),
  "large-text": phone(360, 640),
  "forced-colours": { ...phone(360, 640), forcedColors: "active" },
  "desktop-dark": { ...DESKTOP, colorScheme: "dark" },
};

/**
 * Runs in the page. Lists the controls and headings that are covered, cut off or broken inside a
 * word. A game must fit with no scrolling, unless `mayScroll`.
 */
function layoutFaults(mayScroll) {
  const faults = [];
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const mustFit = !mayScroll && scope === document.body && !document.getElementById("table").hidden;
  const parts = scope.querySelectorAll(
    "button, input:not([type=radio], .unseen), select, a, #headline, #graph",
  );
  for (const part of [...parts].filter((it) => it.checkVisibility())) {
    const name = part.id || part.ariaLabel || part.textContent;
    if (!mustFit) part.scrollIntoView({ block: "nearest" });
    const { left, right, top, bottom } = part.getBoundingClientRect();
    if (left < 0 || right > innerWidth + 1 || top < -1 || bottom > innerHeight + 1)
      faults.push(`${name} is off the screen`);
    const middle = (left + right) / 2;
    if (![top + 4, bottom - 4].every((y) => part.contains(document.elementFromPoint(middle, y))))
      faults.push(`${name} is covered`);
  }
  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (text.parentElement.closest(".unseen, pre, bdi")) continue;
    for (const { 0: word, index } of text.data.matchAll(/[a-z]+/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      const tops = new Set([...range.getClientRects()].map((it) => it.top));
      if (tops.size > 1) faults.push(`"${word}" is broken`);
    }
  }
  const headline = document.getElementById("headline");
  if (headline.scrollHeight > headline.clientHeight + 2) faults.push("the headline is cut off");
  for (const wins of document.querySelectorAll(".player small"))
    if (wins.scrollWidth > wins.clientWidth) faults.push(`${wins.textContent} is cut off`);
  for (const box of [document.documentElement, document.querySelector("main"), scope]) {
    if (box.scrollWidth > box.clientWidth) faults.push(`${box.tagName} scrolls sideways`);
    box.scrollTo(0, 0);
  }
  return faults;
}

async function inspect({ page }, name, mayScroll) {
  await page.waitForFunction(() => !document.querySelector(".paused"));
  if (process.env.SCREENSHOTS) {
    const path = `${process.env.SCREENSHOTS}/${name}.png`;
    await page.screenshot({ path, animations: "disabled" });
  }
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  // Axe reads the style sheet's colours, and not those that the browser has forced.
  const rules = { "color-contrast": { enabled: !name.startsWith("forced") } };
  const { violations } = await page.evaluate((rules) => axe.run({ rules }), rules);
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map((it) => it.html)}`);
  return [...faults, ...(await page.evaluate(layoutFaults, mayScroll))].map(
    (it) => `${name}: ${it}`,
  );
}

/** Inspects each screen that `visit` leads to. */
async function lookAt(t, device, visit) {
  const server = await startServer(t, "--motd", "Welcome! Be kind.");
  const profile = await newProfile(t, DEVICES[device]);
  if (device === "large-text")
    await profile.addInitScript(() =>
      addEventListener("DOMContentLoaded", () => {
        document.documentElement.style.fontSize = "200%";
      }),
    );
  const tab = await openTab(profile, server.url);
  const faults = [];
  const look = async (screen, ...texts) => {
    await tab.sees(...texts);
    faults.push(...(await inspect(tab, `${device}-${screen}`, device === "large-text")));
  };
  await visit(server, tab, look, t);
  assert.deepEqual(faults, []);
}

async function visitGuestScreens(server, tab, look) {
  await look("home", "Be kind");
  await tab.press("Rules");
  await look("rules", "sends your opponent");
  await tab.press("Got it");
  await tab.rename("Ann (X)");
  await look("name", 'cannot have "("');
  await tab.type("Your name", "WWWWWWWWWWWWWWWW");
  await tab.press("Play a stranger");
  await look("queue", "Looking for an opponent");
  await tab.press("Leave");
  await tab.rename("Ann");
  await tab.choose("Ultimate");
  const room = new URL(await tab.invite()).hash.replace("#room=", "");
  await look("invitation", "Be kind");

  const bob = server.terminal("name Bob", `room ${room}`);
  await bob.sees(/Waiting for/);
  bob.type("51", "52", "53", "35", "91", "47", "say Good luck! Mind the centre.");
  await tab.play(55, 15, 25, 33, 99, 14);
  await look("ultimate", "Mind the centre", "Your turn");
  bob.hangUp();
  await tab.sees("not here now");
  await tab.play(71);
  await tab.type("Message", "\u200b");
  await look("absent", "Send link", "nothing in that message");
  await tab.press("Options");
  await look("options", "A sound");
  await tab.press("Continue on another device");
  await look("private", "not the invitation");
  await tab.press("Close", "Resign");
  await look("confirm", "lose this game");
  await tab.press("Keep playing", "Leave");

  await tab.playComputer(8);
  await tab.play(1);
  await tab.press("Hint");
  await look("hint", "as good as any other");
  await tab.press("Leave");
  await look("games", "Their turn", "Computer, level 8");
  await tab.press("Computer, level 8");
  await tab.play(2, 4);
  await look("lost", "The computer won");
  await tab.press("Review");
  await look("review", "turned a draw into a loss");
  await tab.press("Previous move", "Play from here");
  await look("setup", "moves next");
  await tab.press("Cancel", "Leave");

  await tab.playComputer(3, "Ultimate");
  await tab.playOn();
  await look("ultimate-lost", "Three boards in a row");
  await tab.press("Review");
  await look("ultimate-review", "Your chances", "Better was");
  await tab.press("Previous move", "Rate moves");
  await look("candidates", "From the best down");
  await tab.press("Share");
  await look("share", "never expires");
  await tab.press("Close", "Leave");
  await look("recent", "You lost, ultimate");

  const [x, o] = ["WWWWWWWWWWWWWWWW", "שרה"].map((it) => server.terminal(`name ${it}`));
  x.type("play", "5", "9");
  await x.sees(/Queued/);
  o.type("play", "1");
  await o.sees(/Choose one[\s\S]*Choose one/);
  await tab.press("Watch a game");
  await look("list", "against");
  await tab.press("WWW");
  await look("watching", "You are watching");
  await server.terminal("name Cy", "variant ultimate", `room ${"W".repeat(32)}`).sees(/Waiting/);
  await tab.page.goto(`${server.url}#room=${"W".repeat(32)}`);
  await look("invited", "invites you", "Be kind");
  await tab.press("Play$");
  await look("clock", "You are O", /^1[45]:\d\d$/);
  await server.stop("SIGTERM");
  await look("stopping", "The server is stopping");
}

async function visitAccountScreens(server, tab, look, t) {
  const [own, other] = ["M", "W"].map((it) => it.repeat(16));
  await tab.rename(own);
  await tab.page.locator("#rename").click();
  await tab.press("Keep this name");
  await look("login-link", "This link is the only key");
  await tab.press("Close");
  const rival = server.terminal(`register ${other}`);
  await tab.press("Challenge W");
  await look("challenged", "Waiting for");
  await tab.press("Take the challenge back");
  rival.type(`challenge ${own} O 30m`, "4", "5");
  await look("account-home", "challenges you", "30 min a move", "Who is on");
  await tab.press("\\W*W+\\W* challenges you");
  await tab.play(1, 2, 3);
  await look("account-game", "You won");
  await tab.press("Leave", "Standings");
  await look("standings", "1662");
  await tab.press("Leave", "Your history");
  await look("history", "You won");
  await tab.page.locator("#rename").click();
  await look("account", "Replace the private link");
  await tab.press("Delete the account");
  await look("unregister", "for good");
  const club = await startServer(t, "--members-only", "--no-coach", "--data-dir", newFolder());
  await tab.page.goto(`${club.url}#standard=14253`);
  await look("members-only", "Open the login link");
  await tab.type("Login link", club.admin("add", own).keys[0].link);
  await tab.sees("X has won");
  club.admin("announce", "The lesson ends in five minutes.");
  await look("no-coach", "five minutes");
}

// Side by side, since most of the time goes on waiting for controls to take taps again.
describe("every screen passes axe, and has all in reach", { concurrency: 3 }, () => {
  for (const device of Object.keys(DEVICES)) {
    test(device, (t) => lookAt(t, device, visitGuestScreens));
    test(`${device}, with an account`, (t) => lookAt(t, device, visitAccountScreens));
  }
});

test("the chat field stays in view when the keyboard comes up, also under a banner", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url, phone(320, 568));
  await tab.choose("Ultimate");
  server.terminal(`room ${await tab.invite()}`);
  await tab.type("Message", "\u200b");
  await tab.sees("nothing in that message");
  await tab.page.setViewportSize({ width: 320, height: 280 });
  await tab.page.waitForFunction(() => {
    const { x, bottom } = document.activeElement.getBoundingClientRect();
    return document.elementFromPoint(x + 20, bottom - 4)?.id === "message";
  });
});

test("the latest line of a long chat is in view", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url, phone(320, 568));
  server.terminal(await tab.invite(), `say ${"Well, ".repeat(30)}`, "say Your go");
  const line = await tab.page.getByText("Your go").boundingBox();
  const { y, height } = await tab.page.locator("#texts").boundingBox();
  assert.ok(line.y >= y && line.y + line.height <= y + height + 1);
});

test("an invitation's picture shows its variant", async (t) => {
  const server = await startServer(t);
  const pictures = [];
  for (const variant of ["standard", "ultimate"]) {
    await server.terminal(`room ${variant}`).sees(/Waiting/);
    const tab = await open(t, `${server.url}#room=${variant}`);
    await tab.sees("invites you");
    // The inside of the top left ninth.
    const { x, y } = await tab.page.locator("#invited-board").boundingBox();
    pictures.push(
      await tab.page.screenshot({ clip: { x: x + 6, y: y + 6, width: 30, height: 30 } }),
    );
  }
  assert.notDeepEqual(...pictures);
});

test("with forced colours the grid, the marks and the legal board can be seen", async (t) => {
  const tab = await open(t, (await startServer(t)).url, { ...PHONE, forcedColors: "active" });
  await tab.playComputer(1, "Ultimate");
  await tab.play(55);
  await tab.sees("Play in the");
  const { x, y, width } = await tab.page.locator("#board").boundingBox();
  const colourAt = async ({ x, y }) => {
    const picture = await tab.page.screenshot({ clip: { x, y, width: 1, height: 1 } });
    return picture.toString("hex");
  };
  const [empty, marked] = await Promise.all([11, 55].map((it) => tab.cell(it).boundingBox()));
  const legal = await tab.page.locator(".legal").boundingBox();
  const background = await colourAt({ x: empty.x + 10, y: empty.y + 10 });
  const frame = await colourAt({ x: x + width / 2, y: y + 1 });
  const others = {
    frame,
    line: await colourAt({ x: Math.round(empty.x + empty.width), y: empty.y + 10 }),
    mark: await colourAt({ x: marked.x + marked.width / 2, y: marked.y + marked.height / 2 }),
    legal: await colourAt({ x: legal.x - 5, y: legal.y + 15 }),
  };
  // Text gets a backplate in the page's colour, on which text of that colour cannot be read.
  const unreadable = await tab.page.evaluate(() => {
    const page = getComputedStyle(document.body).backgroundColor;
    const parts = [...document.querySelectorAll("button, p")];
    return parts.filter((it) => getComputedStyle(it).color === page).map((it) => it.textContent);
  });
  assert.deepEqual(unreadable, []);
  for (const [name, colour] of Object.entries(others)) assert.notEqual(colour, background, name);
});
