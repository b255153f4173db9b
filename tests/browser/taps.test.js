// Double taps, and controls that change under a finger.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ACTIONS } from "../../src/page/state/actions.js";
import { newProfile, openTab, PHONE } from "./support/browser.js";
import { newFolder, startServer } from "./support/server.js";

/** A tab that notes each control that a click reaches. */
async function openNoting(t, url, options) {
  const profile = await newProfile(t, options);
  await profile.addInitScript(() => {
    window.clicks = [];
    const note = ({ target }) => {
      const control = target.closest("button, a, input:not([readonly]), select");
      if (control)
        window.clicks.push(control.dataset.action ?? control.form?.dataset.action ?? control.id);
    };
    addEventListener("click", note, true);
  });
  await profile.clock.install();
  return openTab(profile, url);
}

/** Taps two points, 400 ms apart by the page's clock, however long `between` and this machine take. */
async function tapTwice({ page }, first, second = first, between = () => {}) {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 3000);
  await page.touchscreen.tap(...first);
  await between();
  await page.clock.runFor(400);
  await page.touchscreen.tap(...second);
  await page.clock.resume();
}

async function boxOnceReady(control) {
  await control.tap({ trial: true });
  return control.boundingBox();
}

test("the second tap of a double tap reaches nothing, on any control", async (t) => {
  const server = await startServer(t, "--reconnect-grace", "1h");
  const tab = await openNoting(t, server.url);
  const controls = tab.page.locator("[data-action]");
  const all = new Set(await controls.evaluateAll((found) => found.map((it) => it.dataset.action)));
  assert.ok((await controls.count()) > 30);
  assert.deepEqual(
    [...all].filter((name) => !ACTIONS.has(name)),
    [],
  );
  const tapped = new Set();
  const twice = async (...controls) => {
    for (const control of controls) {
      await tab.page.evaluate(() => clicks.splice(0));
      const box = await boxOnceReady(typeof control === "string" ? tab.button(control) : control);
      await tapTwice(tab, [box.x + box.width / 2, box.y + box.height / 2]);
      const clicks = await tab.page.evaluate(() => window.clicks);
      assert.equal(clicks.length, 1, `${control}: ${clicks}`);
      tapped.add(clicks[0]);
    }
  };
  await twice("Rules", "Got it", "Name");
  await tab.page.getByRole("textbox", { name: "Your name" }).fill("Ann");
  await twice("Save", "Options", tab.page.getByLabel("A sound"), "Close");

  await tab.page.getByLabel("Level", { exact: true }).selectOption("8");
  for (let games = 0; games < 4; games++) {
    await twice("Play the computer");
    await tab.play(1);
    await twice("Leave");
  }
  await twice("Show all", "Remove: Computer", "Remove$", "Computer, level 8");
  await tab.play(2);
  await twice("Hint", "Undo");
  await tab.shows(2, "empty");
  await tab.shows(1, "X");
  await tab.play(2, 4);
  await twice("Review", "Done", "Review", "Rate moves", "Share", "Close");
  await tab.play(9);
  await twice("Back to game");
  await tab.press("Next move");
  await twice("Retry");
  await tab.play(4);
  await twice("Review", "Leave", "Computer, level 8 You lost", "Leave");
  await tab.page.getByLabel("Moves").fill("1 5 2 3");
  await twice("Open", "Play from here", "Start");
  await tab.play(4);
  await twice("Rematch");
  await tab.playOn();
  await twice("Level 7", "Leave", "Remove: Computer", "Play a stranger");
  await tab.sees("For tic-tac-toe");
  const bob = server.terminal("play", "1");
  await tab.play(5);
  await tab.shows(1, "O");
  await tab.page.getByLabel("Message").fill("\u200b");
  await twice("Send", "OK", "Mute", "Unmute", "Resign", "Resign");
  bob.type("rematch");
  await twice("No thanks");
  bob.type("quit");
  server.terminal("play");
  await twice("New opponent");
  await tab.sees(/You are [XO]/);
  await twice("Leave", "Play a friend", "Leave", "Play a friend", "New link", "Copy link");

  const cy = server.terminal("name Cy", "variant ultimate", tab.page.url());
  await twice("Play ultimate");
  cy.type("51");
  await tab.play(55);
  await tab.shows(51, "O");
  cy.type("resign", "rematch");
  await twice("Accept");
  await tab.sees("You are O");
  const back = (await cy.sees(/back [\w-]{17}/))[0];
  cy.hangUp();
  await twice("Send link", "Close", "Options", "Continue on another device");
  await server
    .terminal((await tab.page.locator("#nc").textContent()).split("\n")[1])
    .sees(/you are O/);
  await twice("Close", "Reconnect", "Leave");
  await server.terminal(back, "play").sees(/you are [XO][\s\S]*(Waiting for an|you are)/);
  await server.terminal("name Di", "play").sees(/Waiting for an|you are/);
  server.terminal("play");
  await twice("Watch a game", ".* against", "Leave");
  await tab.page.getByLabel("Room name").fill("den");
  await twice("Join", "Leave");
  await tab.page.goto(`${server.url}#room=attic`);
  await twice("Play$", "Leave", "Keep this name", "Close");
  await twice("Standings", "Leave", "Your history", "Leave");
  server.terminal("register Eve");
  await twice("Challenge Eve", "Take the challenge back");
  await twice(tab.page.locator("#rename"), "Log out", "Cancel");
  const club = await startServer(t, "--members-only", "--data-dir", newFolder());
  await tab.page.goto(club.url);
  await tab.page.getByLabel("Login link").fill(club.admin("add", "Ann").keys[0].link);
  await twice("Log in");

  // Each tap steps through a list or a review, and a claim takes a minute to open.
  assert.deepEqual(
    [...all].filter((name) => !tapped.has(name)),
    ["page", "previous", "next", "claim"],
  );
});

test("a double tap on a cell makes one move, even if the finger slips to the next", async (t) => {
  const server = await startServer(t);
  const tab = await openNoting(t, server.url, { ...PHONE, viewport: { width: 320, height: 568 } });
  await tab.choose("Ultimate");
  const bob = server.terminal(await tab.invite());
  await bob.sees(/you are O/);
  bob.type("15");
  const { x, y, width } = await boxOnceReady(tab.cell(51));
  await tapTwice(tab, [x + width - 5, y + 10], [x + width + 6, y + 10], () => tab.shows(15, "O"));
  await tab.play(59);
  await tab.shows(52, "empty");
});

test("a button that the opponent's move puts under a finger ignores the tap", async (t) => {
  const server = await startServer(t);
  const tab = await openNoting(t, server.url);
  const bob = server.terminal(await tab.invite(), "1");
  await tab.play(5);
  await tab.shows(1, "O");
  bob.type("resign");
  await tab.press("Rematch");
  await tab.button("Review").tap({ trial: true });
  const [review, board] = [
    await tab.button("Review").boundingBox(),
    await tab.cell(5).boundingBox(),
  ];
  const under = tab.page.evaluate(
    ({ x, y }) =>
      new Promise((resolve) =>
        new MutationObserver(() => {
          if (!document.getElementById("resign").hidden)
            resolve(document.elementFromPoint(x + 20, y + 20).tagName);
        }).observe(document.getElementById("resign"), { attributes: true }),
      ),
    review,
  );
  await tab.sees("You asked for a rematch");
  bob.type("rematch");
  assert.equal(await under, "DIV");
  assert.deepEqual(await tab.button("Resign").boundingBox(), review);
  assert.deepEqual(await tab.cell(5).boundingBox(), board);
});
