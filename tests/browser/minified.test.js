// The minifier changes some valid code, so what is served is compared with its source.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "acorn";
import { open } from "./support/browser.js";
import { startServer } from "./support/server.js";

const PAGE = new URL("../../src/page/", import.meta.url);
const read = (path) => readFileSync(new URL(path, PAGE), "utf8");
const served = async (server, path) => (await fetch(server.url + path)).text();

/** The syntax tree of each statement, without imports and exports, and with no trace of its layout. */
function statements(script) {
  const { body } = parse(script, { ecmaVersion: "latest", sourceType: "module" });
  const withoutPlaces = (key, value) => (key === "start" || key === "end" ? undefined : value);
  return body
    .filter((it) => it.type !== "ImportDeclaration")
    .map((it) => JSON.stringify(it.declaration ?? it, withoutPlaces));
}

/** Runs in the page. A value with a variable in it is kept as written, spaces and all. */
function rulesOf(text) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return [...sheet.cssRules].map((it) => it.cssText.replace(/ ?([,/*]) ?|(:) /g, "$1$2"));
}

test("the served script has the statements of the modules, and no others", async (t) => {
  const isServed = (path) => /^(?!types|worker|vendor).*\.js$/.test(path);
  const sources = readdirSync(PAGE, { recursive: true }).filter(isServed).map(read);
  const expected = sources.flatMap(statements);
  const actual = statements(await served(await startServer(t), "page.js"));
  assert.deepEqual(actual.sort(), expected.sort());
});

test("the served style sheet has the rules of its source", async (t) => {
  const server = await startServer(t);
  const { page } = await open(t, `${server.url}health`);
  const rules = (text) => page.evaluate(rulesOf, text);
  assert.deepEqual(await rules(await served(server, "style.css")), await rules(read("style.css")));
  for (const sum of ["1px + 2px", "var(--a) + 2px"]) {
    const [good, broken] = [sum, sum.replaceAll(" ", "")].map((it) => `a{top:max(6px, ${it})}`);
    assert.notDeepEqual(await rules(broken), await rules(good));
  }
});
