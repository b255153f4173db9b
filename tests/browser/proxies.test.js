// The manual's recipes for TLS and a path prefix, moved to free ports on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import https from "node:https";
import net from "node:net";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { open, PHONE } from "./support/browser.js";
import { startServer } from "./support/server.js";

const PAGE = readFileSync(new URL("../../docs/proxies.md", import.meta.url), "utf8");

/** The first block of code that has `part` in it, with each of `changes` made. */
function blockWith(part, changes) {
  let block = PAGE.split(/```\w*\n/).find((it, index) => index % 2 && it.includes(part));
  for (const [from, to] of Object.entries(changes)) {
    assert.ok(block.includes(from), `no ${from} in ${block}`);
    block = block.replaceAll(from, to);
  }
  return block;
}

/** Each writes its files into `folder`, and returns its arguments. */
const PROXIES = {
  caddy(folder, front, back) {
    const site = blockWith("handle_path", {
      "games.example.org": `localhost:${front}`,
      8080: back,
    });
    const local = `admin unix/${folder}/admin\nskip_install_trust\nauto_https disable_redirects`;
    writeFileSync(`${folder}/Caddyfile`, `{\n${local}\ndefault_bind 127.0.0.1\n}\n${site}`);
    return ["run"];
  },
  nginx(folder, front, back) {
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -";
    writeFileSync(`${folder}/pem`, execFileSync("openssl", request.split(" "), { stdio: "pipe" }));
    const changes = { "443 ssl": `127.0.0.1:${front} ssl`, ":8080": `:${back}` };
    const site = blockWith("proxy_pass", { ...changes, "/etc/nginx/tictactoe.pem": "pem" });
    const kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    const local = `access_log off; ${kinds.map((it) => `${it}_temp_path ${it};`).join(" ")}`;
    const main = "daemon off; master_process off; pid pid; events {}";
    writeFileSync(`${folder}/conf`, `${main} http { ${local} ${site} }`);
    return ["-p", folder, "-c", "conf", "-e", "stderr"];
  },
};

async function freePort() {
  const holder = net.createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  await once(holder.close(), "close");
  return port;
}

/** Asks from an address of its own, and again until the proxy has started. */
async function statusOf(url, headers) {
  const options = { headers, family: 4, localAddress: "127.0.0.2", rejectUnauthorized: false };
  for (let tries = 0; ; tries++) {
    try {
      const [response] = await once(https.get(url, { ...options, agent: false }), "response");
      return response.resume().statusCode;
    } catch (error) {
      if (tries === 200) throw error;
      await setTimeout(100);
    }
  }
}

for (const [program, prepare] of Object.entries(PROXIES)) {
  test(`a game is played through ${program}, which passes on the player's address`, async (t) => {
    const [folder, front] = [mkdtempSync(`${tmpdir()}/tictactoe-`), await freePort()];
    const changes = { 8080: "0", "games.example.org": `localhost:${front}` };
    const flags = blockWith("--web-proxy-from", changes).trim().split(" ").slice(1);
    const server = await startServer(t, ...flags);
    const env = { PATH: `${process.env.PATH}:/usr/sbin`, HOME: folder };
    const options = { cwd: folder, env, stdio: "ignore" };
    const path = program === "caddy" ? (process.env.CADDY ?? program) : program;
    const proxy = spawn(path, prepare(folder, front, server.ports.web), options);
    t.after(async () => {
      if (proxy.kill("SIGKILL")) await once(proxy, "exit");
      rmSync(folder, { recursive: true });
    });

    const url = `https://localhost:${front}/play`;
    const fromAnotherSite = {
      connection: "upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
      origin: "https://other.example",
      "x-forwarded-for": "192.0.2.1",
    };
    assert.equal(await statusOf(`${url}/ws`, fromAnotherSite), 403);
    await server.log.sees(/origin.*127\.0\.0\.2/);

    const tab = await open(t, url, { ...PHONE, ignoreHTTPSErrors: true });
    const [page, room] = (await tab.invite()).split("#room=");
    assert.equal(page, `${url}/`);
    server.terminal(`room ${room}`, "4", "5");
    await tab.play(1);
    let reconnections = 0;
    tab.page.on("websocket", () => reconnections++);
    if (program === "caddy") execFileSync(path, ["reload", "--force"], options);
    await tab.play(2, 3);
    await tab.sees("You won");
    assert.equal(reconnections, 0);
  });
}
