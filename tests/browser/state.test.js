// What is hard to bring about in a browser: messages that cross, and rare orders of events.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { closed, freshStateFor, initial, opened, play, received } from "../../src/page/state.js";

const ROOM = { kind: "room", room: "den", variant: null };
const START = { type: "start", game: 7, variant: "standard", you: "X", key: "k", cut_off: [] };
const TURN = { type: "state", board: "XO_______", moves: [1, 2], turn: "X", legal: [3, 4] };

function after(goal, ...messages) {
  const state = { ...initial(), ...freshStateFor(goal) };
  for (const message of messages) received(state, structuredClone(message), 0);
  return state;
}

test("a tap names its game and position, and is sent once", () => {
  const state = after(ROOM, START, TURN);
  assert.deepEqual(play(state, 1), []);
  assert.deepEqual(play(state, 3), ["@7.2 3"]);
  assert.deepEqual([play(state, 3), play(state, 4)], [[], []]);
});

test("no tap counts on a new connection until the server has sent the position", () => {
  const state = after(ROOM, START, TURN);
  closed(state);
  assert.deepEqual(opened(state), ["info", "back k"]);
  assert.deepEqual(play(state, 3), []);
  received(state, START, 0);
  assert.deepEqual(play(state, 3), []);
  received(state, TURN, 0);
  assert.deepEqual(play(state, 3), ["@7.2 3"]);
});

test("a hint or a review that comes late is dropped", () => {
  const late = [
    { type: "hint", board: "_________" },
    { type: "review", game: 6 },
  ];
  const { hint, review } = after(ROOM, START, TURN, ...late);
  assert.deepEqual([hint, review], [null, null]);
});

test("a game can be claimed from when the server says so until the opponent is back", () => {
  const news = ["cut_off", "claim_open", "back"].map((code) => ({
    type: "status",
    code,
    mark: "O",
  }));
  const mayClaim = (count) => after(ROOM, START, TURN, ...news.slice(0, count)).game.mayClaim;
  assert.deepEqual([1, 2, 3].map(mayClaim), [false, true, false]);
});

test("a spectator who reconnects does not take a player's seat", () => {
  const state = after(ROOM, { ...START, you: null, key: null }, TURN);
  closed(state);
  assert.deepEqual(opened(state), ["info"]);
  assert.equal(state.invitedTo, "den");
});

test("only a goodbye that may pass is followed by another try", () => {
  const retries = (reason) => closed(after(ROOM, { type: "bye", reason }));
  assert.deepEqual(["stopping", "replaced", "flood"].map(retries), [true, false, false]);
});

test("the QR library is the one in the lock file", () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
  const original = read("node_modules/lean-qr/nano.mjs");
  assert.ok(read("../../src/page/vendor/lean-qr.js").trim().endsWith(original.trim()));
});
