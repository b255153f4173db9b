// Chromium, and a page as its user sees it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

const LAUNCH = {
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  // A name that is not loopback's makes the page an insecure context, as on a home network.
  args: ["--host-resolver-rules=MAP *.test 127.0.0.1"],
  // Users have that cache, and Playwright would turn it off.
  ignoreDefaultArgs: ["--disable-back-forward-cache"],
};
const browser = await chromium.launch(LAUNCH);
after(() => browser.close());

/** A browser profile that ends with the test, and fails it if a script throws or is blocked. */
export async function newProfile(test, options = PHONE) {
  return watched(test, await browser.newContext(options));
}

/** A browser of its own, whose profile is in `folder` and so outlasts it. */
export async function startBrowser(test, folder, options = PHONE) {
  return watched(test, await chromium.launchPersistentContext(folder, { ...LAUNCH, ...options }));
}

function watched(test, context) {
  context.setDefaultTimeout(20000);
  const faults = [];
  context.on("weberror", (it) => faults.push(it.error().stack));
  context.on(
    "console",
    (it) => /Security Policy|Trusted/.test(it.text()) && faults.push(it.text()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

export async function openTab(profile, url) {
  const tab = new Tab(await profile.newPage());
  await tab.page.goto(url);
  return tab;
}

export async function open(test, url, options) {
  return openTab(await newProfile(test, options), url);
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  button(name) {
    const whole = new RegExp(`^${name}`);
    return this.page.getByRole("button", { name: whole }).filter({ visible: true }).last();
  }

  async press(...names) {
    for (const name of names) await this.button(name).click();
  }

  /** Presses the browser's own Back, or with 1 its Forward. */
  async travel(by = -1) {
    await this.page.evaluate((by) => history.go(by), by);
  }

  async isAt(fragment) {
    await this.page.waitForURL((url) => url.hash.match(fragment), { waitUntil: "commit" });
  }

  async sees(...texts) {
    const shown = this.page.locator(":not(.unseen)").filter({ visible: true });
    for (const text of texts) await this.page.getByText(text).and(shown).first().waitFor();
  }

  cell(move) {
    return this.page.locator(`[data-move="${move}"]`);
  }

  /** Waits until the name of a cell has `words` in it, such as "X, last move". */
  async shows(move, words) {
    await this.cell(move)
      .and(this.page.getByLabel(`, ${words}`))
      .waitFor();
  }

  /** Makes each move when it becomes possible, and waits until it is on the board. */
  async play(...moves) {
    for (const move of moves) {
      await this.cell(move).click();
      await this.cell(move).and(this.page.locator(".X, .O")).waitFor();
    }
  }

  /** Takes the first legal move each time, `count` times or until the game ends. */
  async playOn(count = 81) {
    const legal = this.page.locator('.cell[aria-disabled="false"]');
    for (let made = 0; made < count; made++) {
      await legal.or(this.button("Review")).first().waitFor();
      if (!(await legal.count())) return;
      await this.play(await legal.first().getAttribute("data-move"));
    }
  }

  /** Plays the computer again and again, which only its lowest level can lose to. */
  async winAGame() {
    const hasWon = () => this.page.getByText("You won").count();
    for (await this.playOn(); !(await hasWon()); await this.playOn()) {
      await this.press("Rematch");
      await this.sees("Your turn");
    }
  }

  async choose(variant) {
    await this.page.locator("#variants").getByText(variant).click();
  }

  async playComputer(level, variant = "Standard") {
    await this.choose(variant);
    await this.page.getByLabel("Level", { exact: true }).selectOption(String(level));
    await this.press("Play the computer");
    await this.sees("Your turn");
  }

  /** Makes a room, and returns its link. */
  async invite() {
    await this.press("Play a friend");
    await this.sees("Waiting for your friend");
    return this.page.getByRole("textbox", { name: "Link", exact: true }).inputValue();
  }

  async type(label, text) {
    const input = this.page.getByRole("textbox", { name: label });
    await input.fill(text);
    await input.press("Enter");
  }

  /** The text of each row under Your games, or in another list. */
  async rows(list = "#own") {
    const texts = await this.page.locator(list).getByRole("listitem").allInnerTexts();
    return texts.map((it) =>
      it
        .replace(/[\u2068\u2069×]/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
  }

  /** Taps a cell that a player can see is not to be played. */
  async tapInVain(move) {
    await this.page.locator("body:not(.paused) #board:not(.paused)").waitFor();
    await this.cell(move).click({ force: true });
  }

  async rename(name) {
    await this.page.locator("#rename").click();
    await this.type("Your name", name);
    await this.page.locator("body:not(:has(#naming[open])), #name-error:not(:empty)").waitFor();
  }
}

/** A page that plays X in the room `den`, against a terminal called Bob. */
export async function roomGame(test, server, url = server.url, options = PHONE) {
  const tab = await open(test, `${url}#room=den`, options);
  await tab.press("Play$");
  await tab.sees("Waiting for your friend");
  const bob = server.terminal("name Bob", "room den");
  await tab.sees("Your turn");
  return [tab, bob];
}

/** A page that has played 5 in a public game, against a terminal that was started with `lines`. */
export async function publicGame(test, server, lines, url = server.url) {
  const tab = await open(test, url);
  await tab.press("Play a stranger");
  await tab.sees("Looking for an opponent");
  const stranger = server.terminal(...lines);
  await tab.play(5);
  return [tab, stranger];
}
