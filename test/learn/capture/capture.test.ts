import { appendFileSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { readTurns } from "../../../src/store/private/evidence.js";
import { encodeText } from "../../../src/text/encoding.js";
import { folder, privateOf } from "../../support/project.js";
import { assistant, captureProject, jsonl, user } from "./support.js";

const secret = ["ghp", "_q7Rw2Lz9Vb4nK8sT", "1mXe6HdY3pGc5JuA0fNi"].join("");
const NOTHING = { sessions: 0, turns: 0, skipped: 0, redactions: 0, warnings: [] };

describe("capture", () => {
  test("stores each session privately, with its ids, names and times", async () => {
    const { capture, evidence, sessions, git } = await captureProject();
    const first = user("Hi", { session: "a", id: "D1:1", name: "lead", timestamp: "2031-04-05T09:30:00+08:00" });
    const result = await capture(jsonl(first, user("Other", { session: 7 }), assistant("Hello", { session: "a" })));
    expect(result).toEqual({ ...NOTHING, sessions: 2, turns: 3 });
    expect(await evidence()).toEqual({
      7: [{ id: "1", role: "user", text: "Other" }],
      a: [
        { id: "D1:1", role: "user", text: "Hi", name: "lead", timestamp: "2031-04-05T09:30:00+08:00" },
        { id: "2", role: "assistant", text: "Hello" },
      ],
    });
    const [, { path, file }] = await sessions();
    expect(path).toBe("memory-sidecar/evidence/a.jsonl");
    if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(git("status", "--porcelain")).toBe("?? chat.jsonl");
  });

  test("adds only what a grown transcript gained, and a dry run adds nothing", async () => {
    const { capture, turns } = await captureProject();
    const start = jsonl(user("ok"), assistant(`Use ${secret}`));
    expect(await capture(start, { dryRun: true })).toMatchObject({ turns: 2, redactions: 1 });
    expect(await turns()).toEqual([]);
    expect(await capture(`${start}{"role":"us`)).toMatchObject({ turns: 2, skipped: 1, redactions: 1 });
    expect(await capture(start + jsonl(user("ok")))).toEqual({ ...NOTHING, sessions: 1, turns: 1 });
    expect(await capture(start + jsonl(user("ok")))).toEqual(NOTHING);
    expect((await turns()).map(({ id }) => id)).toEqual(["1", "2", "3"]);
  });

  test("keeps files without ids apart, and loses nothing when they share a session", async () => {
    const { capture, evidence } = await captureProject();
    await capture(jsonl(user("Hi"), user("one")), { file: "a/chat.jsonl" });
    await capture(jsonl(user("Hi"), user("two")), { file: "b/chat.jsonl" });
    await capture(jsonl(user("three")), { file: "b/chat.jsonl" });
    expect(Object.keys(await evidence())).toHaveLength(3);

    for (const text of ["four", "five", "five"]) await capture(jsonl(user(text)), { session: "s" });
    expect((await evidence()).s).toMatchObject([
      { id: "1", text: "four" },
      { id: expect.stringMatching(/^1~/), text: "five" },
    ]);
  });

  test("reads a BOM, CRLF and UTF-16 as the clean file", async () => {
    const { capture, turns } = await captureProject();
    const text = JSON.stringify([user("缓存 🧪\r\nnext")], undefined, 2).replaceAll("\n", "\r\n");
    for (const encoding of ["utf-8", "utf-16le", "utf-16be"]) {
      for (const hasBom of [true, false]) await capture(encodeText(text, { encoding, hasBom }), { session: "s" });
    }
    expect(await turns()).toEqual([{ id: "1", role: "user", text: "缓存 🧪\nnext" }]);
  });

  test("skips a turn in a legacy encoding, and adds it once the file is converted", async () => {
    const { capture, turns } = await captureProject();
    const text = jsonl(user("Hi"), user("café"), user("Bye"));
    expect((await capture(Buffer.from(text, "latin1"))).warnings).toEqual([
      expect.stringContaining("save the file as UTF-8"),
    ]);
    await capture(text);
    expect((await turns()).map(({ id, text }) => id + text)).toEqual(["1Hi", "3Bye", "2café"]);
  });

  test("writes no secret, in content or in a file name", async () => {
    const { capture, sessions } = await captureProject();
    const long = `${"word ".repeat(9996)}${secret} ${"word ".repeat(20_000)}Never push to main.`;
    const note = { role: "tool", content: `${"word ".repeat(56)}${secret}` };
    const records = [user("Hi", { session: secret, id: secret, name: secret }), user(long), note];
    const { warnings } = await capture(jsonl(...records), { file: `${secret}.jsonl` });
    const stored = (await sessions()).map(({ path, file }) => path + readFileSync(file, "utf8")).join("");
    expect(stored).not.toMatch(/q7\W*\d*Rw|ghp/i);
    expect(stored).toContain("Never push to main.");
    expect(warnings).toEqual([expect.stringContaining("cut to the first and last")]);
  });

  test("gives any session name its own file in the evidence folder, and lists it as given", async () => {
    const { capture, sessions, root } = await captureProject();
    const names = [
      "../../out",
      "/etc/x",
      "a\\b",
      "..",
      "con",
      "Case",
      "case",
      "a%41~",
      "缓存 かな",
      "a\0b",
      "long/".repeat(90),
    ];
    await capture(jsonl(...names.map((session) => user("Hi", { session }))));
    const listed = await sessions();
    expect(listed.map(({ session }) => session).sort()).toEqual(names.toSorted());
    expect(new Set(listed.map(({ path }) => path.toLowerCase())).size).toBe(names.length);
    expect(new Set(listed.map(({ file }) => dirname(file)))).toEqual(
      new Set([join(privateOf(root), "memory-sidecar", "evidence")]),
    );
  });

  test("does not write through a link that leaves the root", async () => {
    const { capture, root } = await captureProject();
    const outside = folder();
    outside.write({ "notes.txt": "mine" });
    folder(privateOf(root)).write({ "memory-sidecar/evidence/other.jsonl": "" });
    symlinkSync(join(outside.dir, "notes.txt"), join(privateOf(root), "memory-sidecar/evidence/s.jsonl"));
    await expect(capture(jsonl(user("Hi")), { session: "s" })).rejects.toMatchObject({ code: "outside-project" });
    expect(outside.read("notes.txt")).toBe("mine");
  });

  test("survives a torn evidence line, and a reader resumes where it stopped", async () => {
    const { capture, sessions } = await captureProject();
    const long = "缓存 ".repeat(30_000).trim();
    await capture(jsonl(user(long)), { session: "s" });
    const [{ file, size }] = await sessions();
    appendFileSync(file, '{"id":"2","role":"us');
    const before = readTurns(file);
    expect([...before].map(({ text }) => text)).toEqual([long]);
    expect(before).toMatchObject({ offset: size, damaged: 0 });

    await capture(jsonl(user(long), user("two")), { session: "s" });
    const after = readTurns(file, before.offset);
    expect([...after]).toEqual([{ id: "2", role: "user", text: "two" }]);
    expect(after).toMatchObject({ offset: statSync(file).size, damaged: 0 });
  });

  test("refuses what is not a transcript", async () => {
    const { capture, memory, dir } = await captureProject();
    await expect(capture("")).rejects.toMatchObject({ code: "no-turns" });
    await expect(capture("# Notes\nHello")).rejects.toThrow("no readable turn: 2 records skipped: not valid JSON");
    await expect(capture(jsonl(user("Hi")), { session: " " })).rejects.toMatchObject({ code: "invalid-option" });
    await expect(memory.capture(join(dir, ".git/refs"))).rejects.toThrow("is a folder with no .md, .jsonl or .json");
    await expect(memory.capture(join(dir, "gone.jsonl"))).rejects.toThrow("does not exist");
  });
});

describe("memrepo capture", () => {
  test("reads standard input, with the user's own patterns", async () => {
    const { json, evidence } = await captureProject();
    const call = (patterns) =>
      json(["capture", "-", "--session", "s"], {
        input: jsonl(user("Ship Project Owl")),
        env: { MEMREPO_REDACTION_PATTERNS: patterns },
      });
    expect(call("(owl")).toMatchObject({ exit: 2, error: { code: "invalid-config" } });
    expect(call("project \\w+")).toEqual({ ...NOTHING, sessions: 1, turns: 1, redactions: 1, exit: 0 });
    expect(await evidence()).toEqual({ s: [{ id: "1", role: "user", text: "Ship [REDACTED:forbidden]" }] });
  });

  test("stores each turn once when several processes capture one session", async () => {
    const { write, start, turns } = await captureProject();
    const texts = Array.from({ length: 6000 }, (_, index) => `turn ${index}`);
    write({ "chat.jsonl": jsonl(...texts.map((text) => user(text))) });
    expect(await Promise.all([1, 2, 3, 4].map(() => start(["capture", "chat.jsonl"])))).toEqual([0, 0, 0, 0]);
    expect((await turns()).map(({ text }) => text)).toEqual(texts);
  });

  test("case 23: streams a transcript of twice its heap, to the rule at its end, and names the torn last line", async () => {
    const { write, json, turns, memory } = await captureProject();
    const output = (size) => jsonl(assistant([{ type: "thinking", thinking: "x".repeat(size) }, "Done."]));
    write({
      "chat.jsonl": `${output(40e6)}${output(1e5).repeat(300)}${jsonl(user("Never push to main."))}{"role":"user","con`,
    });
    // 70 MB, of which the first line alone would not fit.
    const result = json(["capture", "chat.jsonl"], { env: { NODE_OPTIONS: "--max-old-space-size=32" } });
    expect(result).toMatchObject({ exit: 0, turns: 302, skipped: 1 });
    expect(result.warnings).toContain("1 record skipped: cut off by the end of the file (line 303)");
    expect((await turns()).at(-1).text).toBe("Never push to main.");
    expect((await memory.distill()).candidates).toMatchObject([{ summary: "Never push to main." }]);
  });
});
