import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { tempDir } from "./project.js";

/** A successful chat completion. Anything but text is sent as JSON. */
export function completion(reply) {
  const content = typeof reply === "string" ? reply : JSON.stringify(reply);
  return { status: 200, body: { choices: [{ message: { content } }] } };
}

/** Stands in for an OpenAI-compatible server on loopback. When `answer` gives nothing, the request hangs. */
export async function standInModel(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) });
    const reply = await answer(requests.at(-1), requests.length);
    if (reply) response.writeHead(reply.status, reply.headers).end(JSON.stringify(reply.body ?? {}));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${(server.address() as { port: number }).port}` };
}

/** Stands in for an agent's command. It notes how it was called, then runs `script`, which sees `args` and `fs`. */
export function standInCommand(name, script, dir = tempDir()) {
  const file = join(dir, name);
  const log = join(tempDir(), "call.json");
  writeFileSync(
    file,
    `#!${process.execPath}
    const fs = require("node:fs"), args = process.argv.slice(2), cwd = process.cwd();
    const call = { args, cwd, files: fs.readdirSync(cwd), input: fs.readFileSync(0, "utf8"), child: process.env.MEMREPO_CHILD };
    fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify(call));
    ${script}`,
  );
  chmodSync(file, 0o755);
  return { dir, file, call: () => JSON.parse(readFileSync(log, "utf8")) };
}
