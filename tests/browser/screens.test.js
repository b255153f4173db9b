// Every screen, at each size and in each colour scheme. With SCREENSHOTS=FOLDER, saves them too.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, open, PHONE } from "./support/browser.js";
import { startServer } from "./support/server.js";

const DEVICES = { phone: { ...PHONE, deviceScaleFactor: 2 }, desktop: DESKTOP };

async function inspect({ page }, name) {
  if (process.env.SCREENSHOTS) {
    const path = `${process.env.SCREENSHOTS}/${name}.png`;
    await page.screenshot({ path, animations: "disabled" });
  }
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes.map((it) => it.html)}`);
  assert.deepEqual(faults, [], name);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize().width, `${name} scrolls sideways`);
}

for (const [device, options] of Object.entries(DEVICES)) {
  for (const colorScheme of ["light", "dark"]) {
    test(`every screen passes axe and fits a ${device} in ${colorScheme}`, async (t) => {
      const server = await startServer(t, "--motd", "Welcome! Be kind.");
      const tab = await open(t, server.url, { ...options, colorScheme });
      const look = async (screen, ...texts) => {
        await tab.sees(...texts);
        await inspect(tab, `${device}-${colorScheme}-${screen}`);
      };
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
      await look("invitation");

      const bob = server.terminal("name Bob", `room ${room}`);
      await bob.sees(/Waiting for/);
      bob.type("51", "52", "53", "35", "91", "47", "say Good luck! Mind the centre.");
      await tab.play(55, 15, 25, 33, 99, 14);
      await look("ultimate", "Mind the centre", "Your turn");
      bob.hangUp();
      await look("absent", "is not here now");
      await tab.press("Resign");
      await look("confirm", "lose this game");
      await tab.press("Keep playing", "Leave");
      await tab.page.goto(`${server.url}#room=${room}`);
      await look("returning", "You have a seat");
      await tab.press("Leave");

      await tab.playComputer(8);
      await tab.play(1);
      await tab.press("Hint");
      await look("hint", "Best:");
      await tab.play(2, 4);
      await look("lost", "The computer won");
      await tab.press("Review");
      await look("review", "turned a draw into a loss");
      await tab.press("Leave");

      await tab.playComputer(3, "Ultimate");
      await tab.playOn();
      await look("ultimate-lost", "Three boards in a row");
      await tab.press("Review");
      await look("ultimate-review", "Your chances");
      await tab.press("Leave");

      const [x, o] = ["WWWWWWWWWWWWWWWW", "שרה"].map((it) => server.terminal(`name ${it}`));
      x.type("play", "5", "9");
      await x.sees(/Queued/);
      o.type("play", "1");
      await o.sees(/Choose one[\s\S]*Choose one/);
      await tab.press("Watch a game");
      await look("list", "against");
      await tab.page.getByText("against").click();
      await look("watching", "You are watching");
      await tab.page.goto(`${server.url}#room=${"W".repeat(32)}`);
      await look("invited", "You are invited");
      await server.stop("SIGKILL");
      await look("offline", "You are offline");
    });
  }
}
