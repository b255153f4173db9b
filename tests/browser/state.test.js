// What is hard to bring about in a browser: messages that cross, and rare orders of events.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fragment, parseAddress } from "../../src/page/address.js";
import { detail, playerName } from "../../src/page/headlines.js";
import { initial, update } from "../../src/page/state/update.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const ROOM = { kind: "room", room: "den", variant: null, isSecond: false, key: null };
const SEAT = {
  type: "snapshot",
  kind: "room",
  game: 7,
  room: "den",
  kept: true,
  you: "X",
  key: "k",
  x: "Ann",
  o: "Bob",
  connected: ["X", "O"],
  free: [],
};
const TURN = { ...SEAT, board: "XO_______", moves: [1, 2], turn: "X", legal: [3, 4] };
const WON = {
  ...TURN,
  variant: "standard",
  turn: null,
  result: { winner: "X", reason: "resigned" },
};
const MENU = { type: "status", code: "menu" };

const act = (state, name, value = "") => update(state, { type: "action", name, value }, 0);
const hear = (state, message, now = 0) =>
  update(state, { type: "message", message: structuredClone(message) }, now);
const close = (state) => update(state, { type: "closed", hasNetwork: true }, 0);
const reopen = (state) => update(state, { type: "opened" }, 0);

function after(goal, ...messages) {
  const state = initial(
    { name: null, settings: {}, beaten: [], games: new Map(), recent: new Map() },
    { screen: { goal } },
  );
  reopen(state);
  for (const message of messages) hear(state, message);
  return state;
}

/** At the first screen, after an invitation was opened at each of `count` moments. */
function withSeats(count) {
  const state = after(ROOM);
  for (let at = 1; at <= count; at++)
    hear(state, { ...TURN, kind: "invitation", key: `k${at}` }, at);
  act(state, "leave");
  hear(state, MENU);
  return state;
}

test("a tap names its game and position, and is sent once", () => {
  const state = after(ROOM, TURN);
  assert.deepEqual(act(state, "move", "1"), []);
  assert.deepEqual(act(state, "move", "3"), ["@7.2 3"]);
  assert.deepEqual([act(state, "move", "3"), act(state, "move", "4")], [[], []]);
});

test("no tap counts on a new connection until the server has sent the position", () => {
  const state = after(ROOM, TURN);
  close(state);
  assert.deepEqual(reopen(state), ["info", "back k"]);
  assert.deepEqual(act(state, "move", "3"), []);
  hear(state, TURN);
  assert.deepEqual(act(state, "move", "3"), ["@7.2 3"]);
});

test("a hint or a review that comes late is dropped", () => {
  const late = [
    { type: "hint", board: "_________" },
    { type: "review", moves: [5] },
  ];
  const state = after(ROOM, WON);
  act(state, "review");
  for (const message of late) hear(state, message);
  assert.deepEqual([state.screen.hint, state.screen.analysis.review], [null, null]);
});

test("a hint is asked for once, and a move that overtakes it leaves no note", () => {
  const state = after(ROOM, TURN);
  assert.deepEqual([act(state, "hint"), act(state, "hint")], [["hint"], []]);
  hear(state, { type: "error", code: "refused", reason: "moved_meanwhile", text: "Too late." });
  assert.deepEqual([state.note, act(state, "hint")], ["", ["hint"]]);
});

test("the analysis board asks for one search at a time, and again on a new connection", () => {
  const state = after(ROOM, WON);
  assert.deepEqual([act(state, "review"), act(state, "review")], [["moves standard from 12"], []]);
  const record = { type: "moves", moves: [1, 2], legal: [[1], [2], [3]] };
  assert.deepEqual(hear(state, record), ["review standard from 12"]);
  assert.deepEqual(act(state, "rate"), []);
  close(state);
  assert.deepEqual(act(state, "move", "3"), []);
  assert.deepEqual(reopen(state).slice(2), ["moves standard from 123", "review standard from 12"]);
  const review = { type: "review", moves: [1, 2], mistakes: [], largest: null };
  assert.deepEqual(hear(state, review), ["analyze standard from 1,2"]);
});

test("the latest 50 finished games are kept, and none that was watched or cancelled", () => {
  const state = after(ROOM);
  for (let game = 1; game <= 51; game++) hear(state, { ...WON, game, moves: [game] }, game);
  hear(state, { ...WON, game: 52, you: null }, 52);
  hear(state, { ...WON, game: 53, result: { reason: "cancelled" } }, 53);
  const ids = [...state.saved.recent.keys()];
  assert.deepEqual([ids.length, ids[0], ids.at(-1)], [50, "standard=2&k-2", "standard=51&k-51"]);
  act(state, "friend");
  hear(state, MENU);
  hear(state, { ...WON, game: 2, moves: [2] }, 99);
  assert.equal(state.saved.recent.get(ids[0]).changedAt, 2, "a return changes no date");
});

test("a finished game that a release has saved under its moves is not added again", () => {
  const state = after(ROOM);
  state.saved.recent.set("standard=12", { changedAt: 1 });
  hear(state, WON);
  assert.deepEqual([...state.saved.recent.keys()], ["standard=12"]);
});

test("what crosses a `leave` is not drawn, however often the player has tapped", () => {
  const state = after(ROOM, TURN);
  act(state, "leave");
  assert.deepEqual(act(state, "list"), ["leave", "games"]);
  for (const message of [TURN, MENU, TURN, MENU]) hear(state, message);
  assert.deepEqual(
    [state.screen.snapshot, state.saved.games.size, state.pendingLeaves],
    [null, 0, 0],
  );
});

test("a spectator who reconnects does not take a player's seat", () => {
  const state = after(ROOM, { ...TURN, you: null, key: null });
  close(state);
  assert.deepEqual(reopen(state), ["info", "watch den"]);
});

test("only a goodbye that may pass is followed by another try", () => {
  const afterGoodbye = (reason) => {
    const state = after(ROOM, { type: "bye", reason });
    close(state);
    return state.connection;
  };
  assert.deepEqual(["stopping", "replaced", "flood"].map(afterGoodbye), [
    "retrying",
    "closed",
    "closed",
  ]);
});

test("an unknown action sends nothing", () => {
  for (const name of ["quit", "constructor", "__proto__"])
    assert.deepEqual(act(after(ROOM, TURN), name), []);
});

test("100 games are kept, and an expired one goes before the oldest", () => {
  const state = withSeats(101);
  const kept = (...keys) => keys.map((key) => state.saved.games.has(key));
  assert.deepEqual([state.saved.games.size, ...kept("k1", "k2")], [100, false, true]);
  hear(state, { type: "peek", key: "k50", snapshot: null });
  act(state, "friend");
  hear(state, MENU);
  hear(state, { ...TURN, key: "new" }, 200);
  assert.deepEqual(kept("k2", "k50", "new"), [true, false, true]);
});

test("a full list is refreshed in turns, within the server's 20 lines a second", () => {
  const state = withSeats(100);
  const ticks = Array.from({ length: 10 }, (_, second) =>
    update(state, { type: "tick", isVisible: true }, 10000 + 1000 * second),
  );
  assert.ok(ticks.every((lines) => lines.length === 10));
  assert.equal(new Set(ticks.flat()).size, 100);
});

test("a mangled link names the same room", () => {
  for (const room of [
    "den",
    "Küche #1.",
    "a&b=c+d (50%)!",
    "😀*~'",
    "otter-lamp-mango-kite-pond-42",
  ]) {
    const [, name] = fragment("room", room).split("=");
    for (const shape of [
      "http://a/#room=NAME.",
      "(http://[::1]:8080/#room=NAME)!",
      "come to “http://a/#room=NAME”… now",
      "http://a/#room=NAME?utm_source=chat&room=other",
      "http://a/?utm_term=%23fun#room=NAME&utm_medium=x",
      "http://a/?fbclid=1%23room%3DNAME",
      "http://a/#ROOM%3dNAME,",
    ]) {
      const { name: kind, value } = parseAddress(shape.replace("NAME", name));
      assert.deepEqual([kind, value], ["room", room], shape);
    }
  }
});

test("no name passes for the player, the computer or the other name", () => {
  const names = (you, x, o) =>
    ["X", "O"].map((mark) => playerName({ you, x, o }, mark, false).replace(/[\u2068\u2069]/g, ""));
  assert.deepEqual(names("X", "Ann", "Bob"), ["You", "Bob"]);
  assert.deepEqual(names("X", "Ann", "YOU"), ["You", "Player O “YOU”"]);
  assert.deepEqual(names("X", "Ann", "The computer"), ["You", "Player O “The computer”"]);
  assert.deepEqual(names(null, "Ann", "ann"), ["Player X “Ann”", "Player O “ann”"]);
});

test("why a game ended stays, whatever is said after it", () => {
  const result = { winner: "X", reason: "resigned", cause: "resigned", by: "O" };
  const over = {
    ...TURN,
    turn: null,
    result,
    connected: ["X", "O"],
    free: [],
    variant: "standard",
  };
  for (const later of [
    { type: "error", code: "refused", reason: "declined" },
    { type: "status", code: "rematch_declined" },
    { ...over, rematch_offer: { by: "O", variant: "standard" } },
    { ...over, rematch_offer: { by: "X", variant: "standard" } },
    { ...over, connected: ["X"] },
  ]) {
    const state = after(ROOM, over, later);
    assert.match(detail(state, state.screen.snapshot), /^.Bob. resigned\. ./);
  }
});

test("chat counts as unread only until the opponent has been back", () => {
  const alone = { ...TURN, connected: ["X"] };
  const state = after(ROOM, alone, { type: "status", code: "chat_kept" });
  const isUnreadAfter = (snapshot) => hear(state, snapshot) && state.screen.isChatUnread;
  assert.deepEqual([alone, TURN, alone].map(isUnreadAfter), [true, false, false]);
});

test("the QR library is the one in the lock file", () => {
  const original = read("node_modules/lean-qr/nano.mjs");
  assert.ok(read("../../src/page/vendor/lean-qr.js").trim().endsWith(original.trim()));
});
