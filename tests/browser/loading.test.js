// What a visit costs, and what browsers and messengers find in the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, open, openTab, startBrowser } from "./support/browser.js";
import { newFolder, startRelay, startServer } from "./support/server.js";

test("an invitation takes 6 requests and 50,000 bytes at most, and 2 requests the next time", async (t) => {
  const server = await startServer(t);
  const relay = await startRelay(t, server);
  const [fragment] = await server.terminal("room").sees(/#room=\S+(?=\s)/);
  const folder = newFolder();
  const visit = async () => {
    const browser = await startBrowser(t, folder);
    const tab = await openTab(browser, relay.url + fragment);
    await tab.sees("invites you");
    // This has the browser fetch the manifest and its icon, as a phone does.
    const devtools = await browser.newCDPSession(tab.page);
    assert.deepEqual(
      (await devtools.send("Page.getInstallabilityErrors")).installabilityErrors,
      [],
    );
    await browser.close();
    return relay.takeTraffic();
  };
  const [first, second] = [await visit(), await visit()];
  t.diagnostic(JSON.stringify({ first, second }));
  assert.ok(first.paths.length <= 6 && first.bytes <= 50000, JSON.stringify(first));
  assert.deepEqual(second.paths, ["/", "/ws"]);
});

test("a link's preview has a raster image at an absolute address", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const image = await tab.page.locator('[property="og:image"]').getAttribute("content");
  assert.equal(image, `${server.url}icon.png`);
  const bytes = Buffer.from(await (await fetch(image)).arrayBuffer());
  assert.deepEqual([bytes.toString("ascii", 1, 4), bytes.readUInt32BE(16)], ["PNG", 512]);
});

test("a browser that is too old says so", async (t) => {
  const profile = await newProfile(t);
  await profile.addInitScript(() => delete window.HTMLDialogElement);
  const tab = await openTab(profile, (await startServer(t)).url);
  await tab.sees("This browser is too old");
});

test("a server that is down gets no WebSocket until it is healthy, and no spinner runs", async (t) => {
  const server = await startServer(t);
  const profile = await newProfile(t);
  const tab = await openTab(profile, server.url);
  await tab.press("Play a stranger");
  await tab.page.locator(".spinner").waitFor();
  let sockets = 0;
  tab.page.on("websocket", () => sockets++);
  await server.stop("SIGKILL");
  for (let tries = 0; tries < 2; tries++) await tab.page.waitForEvent("requestfailed");
  await tab.sees("The server cannot be reached", "Not connected");
  assert.equal(await tab.page.locator(".spinner").isVisible(), false);
  await profile.setOffline(true);
  await tab.sees("You are offline");
  await startServer(t, "--web-port", server.ports.web);
  await profile.setOffline(false);
  await tab.sees("Looking for an opponent");
  assert.equal(sockets, 1);
});

test("the manifest and its icon have addresses that no upgrade changes", async (t) => {
  const server = await startServer(t);
  const tab = await open(t, server.url);
  const address = await tab.page.locator("[rel=manifest]").getAttribute("href");
  const { icons } = await (await fetch(`${server.url}${address}?v=older`)).json();
  assert.deepEqual([address, icons[0].src], ["manifest.json", "icon.png"]);
});
