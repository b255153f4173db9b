// What is hard to bring about in a browser: messages that cross, and rare orders of events.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  closed,
  freshStateFor,
  go,
  initial,
  opened,
  play,
  received,
} from "../../src/page/state.js";

const ROOM = { kind: "room", room: "den", variant: null };
const SEAT = { type: "snapshot", game: 7, room: "den", kept: true, you: "X", key: "k" };
const TURN = { ...SEAT, board: "XO_______", moves: [1, 2], turn: "X", legal: [3, 4] };

function after(goal, ...messages) {
  const state = { ...initial(), ...freshStateFor({ ...goal }) };
  for (const message of messages) received(state, structuredClone(message), 0);
  return state;
}

test("a tap names its game and position, and is sent once", () => {
  const state = after(ROOM, TURN);
  assert.deepEqual(play(state, 1), []);
  assert.deepEqual(play(state, 3), ["@7.2 3"]);
  assert.deepEqual([play(state, 3), play(state, 4)], [[], []]);
});

test("no tap counts on a new connection until the server has sent the position", () => {
  const state = after(ROOM, TURN);
  closed(state);
  assert.deepEqual(opened(state), ["info", "back k"]);
  assert.deepEqual(play(state, 3), []);
  received(state, TURN, 0);
  assert.deepEqual(play(state, 3), ["@7.2 3"]);
});

test("a hint or a review that comes late is dropped", () => {
  const late = [
    { type: "hint", board: "_________" },
    { type: "review", game: 6 },
  ];
  const { hint, review } = after(ROOM, TURN, ...late);
  assert.deepEqual([hint, review], [null, null]);
});

test("what crosses a `leave` is not drawn, however often the player has tapped", () => {
  const state = after(ROOM, TURN);
  const menu = { type: "status", code: "menu" };
  go(state, null);
  assert.deepEqual(go(state, { kind: "list" }), ["leave", "games"]);
  for (const message of [TURN, menu, TURN, menu]) received(state, message, 0);
  assert.deepEqual([state.snapshot, state.key, state.pendingLeaves], [null, null, 0]);
});

test("a spectator who reconnects does not take a player's seat", () => {
  const state = after(ROOM, { ...TURN, you: null, key: null });
  closed(state);
  assert.deepEqual(opened(state), ["info", "watch den"]);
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
