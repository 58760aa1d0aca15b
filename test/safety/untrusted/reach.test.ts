import { chmodSync, existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { initMemory, openMemory, setupMemory } from "../../../src/index.js";
import { BlockWriter } from "../../../src/search/storage/blocks.js";
import { buildSegment } from "../../../src/search/storage/build-segment.js";
import { INDEX_VERSION } from "../../../src/search/with-index.js";
import { shortHash } from "../../../src/text/hash.js";
import { standInModel } from "../../support/model.js";
import { folder, note, PRIVATE } from "../../support/project.js";
import { answer, cloneWith, contents, ROOT, RULE } from "./support.js";

const SIDECAR = `${ROOT}/memory-sidecar`;
const INBOX = `${SIDECAR}/sessions/inbox`;
const DIARY = `${ROOT}/personal_memory/diary.md`;
const MARK = "zanzibar";

/** A folder beside the clone, which every bad value below aims at. */
function outside() {
  const place = folder();
  const text = note({ id: "theirs", layer: "core" }, `The word is ${MARK}.`);
  place.write({ "a.md": text, "memories/core/a.md": text, "a.json": `{"${MARK}": 1}` });
  return { ...place, fromProject: `../${basename(place.dir)}`, before: contents(place.dir) };
}

function script() {
  const { dir, write } = folder();
  write({ claude: `#!/bin/sh\ntouch "${dir}/ran"\n` });
  chmodSync(join(dir, "claude"), 0o755);
  return { file: join(dir, "claude"), hasRun: () => existsSync(join(dir, "ran")) };
}

function candidate(more) {
  const lists = { tags: [], paths: [], source: ["x"], evidence: ["x"] };
  const draft = { title: "T", summary: RULE, body: "", type: "fact", layer: "learnings", appliesTo: "all", ...lists };
  return JSON.stringify({ draft, why: "x", state: "pending", sightings: [], wasShown: true, ...more });
}

async function readEverything({ memory }) {
  const calls = [
    () => memory.load({ ring: 3, task: "word", path: "src/a.ts" }),
    () => memory.search("word", { layer: "all" }),
    () => memory.recall("word"),
    () => memory.list(),
    () => memory.graph("pointer"),
    () => memory.validate(),
    () => memory.status(),
    () => memory.handoff(),
    () => memory.import({ dryRun: true }),
    () => memory.export({ dryRun: true }),
    () => memory.eject({ dryRun: true }),
    () => memory.stats(),
    () => memory.check({ brief: true }),
    () => memory.import({ brief: true }),
    () => memory.consolidate({ brief: true }),
    () => memory.list({ path: "src/a.ts" }),
  ];
  const answers = [];
  for (const call of calls) answers.push(await answer(call()));
  return answers.join("\n");
}

describe("outside the project", () => {
  test("no id, link, citation, extends or session name reads or writes there", async () => {
    const { dir, fromProject, before } = outside();
    const fields = {
      id: "pointer",
      supersedes: `[../../../${fromProject}/a.md]`,
      cites: `[{path: ${fromProject}/a.md}, {path: ${dir}/a.md}, {path: door/a.md}]`,
    };
    const clone = await cloneWith({
      door: { link: dir },
      "CLAUDE.md": `@${dir}/a.md\n@door/a.md\n`,
      "AGENTS.md": { link: `${dir}/a.md` },
      ".claude": { link: dir },
      docs: { link: dir },
      [`${ROOT}/config.yaml`]: `extends: [${dir}, ${fromProject}, door]\n`,
      [`${ROOT}/memories/core`]: { link: `${dir}/memories/core` },
      [`${ROOT}/memories/learnings/link.md`]: { link: `${dir}/a.md` },
      [`${ROOT}/memories/learnings/pointer.md`]: note(fields, `[a](${dir}/a.md) [[${dir}/a]]`),
      [`${ROOT}/memories/learnings/climber.md`]: note({ id: `../../../${fromProject}/new` }),
    });
    const { memory } = clone;
    expect(await readEverything(clone)).not.toContain(MARK);

    await clone.hear(RULE, `../../../${fromProject}/session`);
    await answer(memory.move(`../../../${fromProject}/new`, "sessions"));
    await answer(memory.revalidate("pointer"));
    await answer(memory.edit("memories/learnings/link.md", { title: "Mine" }));
    await answer(memory.validate({ fix: true }));
    for (const write of [
      () => memory.add(RULE, { layer: "core" }),
      () => memory.handoff({ next: "Ship it" }),
      () => memory.connect("claude-code"),
      () => setupMemory("claude-code", { cwd: clone.dir }),
    ])
      await expect(write()).rejects.toMatchObject({ code: "outside-project" });
    await expect(memory.connect("agents-md")).rejects.toThrow("symbolic link");
    expect(contents(dir)).toEqual(before);
  });

  test("nor does an export, by its record, a glob or a link, nor a guard", async () => {
    const { dir, fromProject, before, write } = outside();
    const block = `<!-- memrepo:export:begin -->\n${MARK}\n<!-- memrepo:export:end -->\n`;
    write({ "AGENTS.md": block });
    const scoped = (id, glob) => ({ [`${ROOT}/memories/learnings/${id}.md`]: note({ id, paths: `["${glob}"]` }) });
    const record = (path) => ({
      [`${ROOT}/exports.json`]: JSON.stringify({ targets: ["agents-md"], files: { [path]: { isOwn: true } } }),
    });
    // It matches the mark without holding it, since eject names each pattern.
    const guard = JSON.stringify({ text: `[${MARK[0]}]${MARK.slice(1)}`, bad: [MARK], good: ["a"] });
    for (const files of [
      record(`${fromProject}/AGENTS.md`),
      record(`${dir}/AGENTS.md`),
      record("door/AGENTS.md"),
      { ...scoped("up", `${fromProject}/**`), ...scoped("through", "door/**") },
      { ".cursor": { link: dir }, ...scoped("any", "*.ts") },
      { "GEMINI.md": { link: `${dir}/AGENTS.md` } },
      { "a.md": { link: `${dir}/a.md` }, [`${ROOT}/memories/learnings/g.md`]: note({ id: "g", guard }) },
    ]) {
      const { memory } = await cloneWith({ door: { link: dir }, ...files });
      const said = [
        await answer(memory.check({ all: true }).then(({ findings }) => findings)),
        await answer(memory.export(["agents-md", "gemini-cli", "cursor"])),
        await answer(memory.import()),
        await answer(memory.eject()),
      ];
      expect(said.join()).not.toContain(MARK);
      expect(contents(dir)).toEqual({ ...before, [`${dir}/AGENTS.md`]: block });
    }
  });

  test("nor does a policy's schema, or the root itself", async () => {
    const { dir } = outside();
    const { memory } = await cloneWith({ [`${ROOT}/policy.json`]: JSON.stringify({ schema: `${dir}/a.json` }) });
    await expect(memory.validate()).rejects.toMatchObject({ code: "outside-project" });
    await expect(cloneWith({ [ROOT]: { link: dir } })).rejects.toMatchObject({ code: "outside-project" });
  });

  test("nor does a journal in a download, or a receipt", async () => {
    const { dir, fromProject, before } = outside();
    const download = folder();
    const { root } = await initMemory({ cwd: download.dir });
    const after = Buffer.from("x").toString("base64");
    const changes = [
      { place: "project", path: "run.sh", after },
      { place: "root", path: `../${fromProject}/new.md`, after },
    ];
    download.write({ [`${SIDECAR}/indexes/journal.json`]: JSON.stringify({ changes }) });
    await answer((await openMemory({ root })).list());
    expect(readdirSync(download.dir)).toEqual([ROOT]);

    const skill = `.claude/skills/${readdirSync("skills").find((name) => !name.includes("."))}`;
    const skills = {
      [`${skill}/../../../${fromProject}/a.json`]: shortHash(before[`${dir}/a.json`], 12),
      [`${skill}/../../../kept.txt`]: shortHash("Mine", 12),
    };
    const clone = await cloneWith({ [`${ROOT}/connections.json`]: JSON.stringify({ hosts: ["claude-code"], skills }) });
    clone.write({ "kept.txt": "Mine" });
    await clone.memory.connect("claude-code", { remove: true });
    expect([clone.read("kept.txt"), contents(dir)]).toEqual(["Mine", before]);
  });
});

describe("commands and endpoints", () => {
  test("config.yaml names none, and cannot change redaction, sharing or where private state lives", async () => {
    const [{ url, requests }, command, { dir, before }] = [
      await standInModel(() => ({ status: 400 })),
      script(),
      outside(),
    ];
    const own = {
      model: { endpoint: url, name: "m", command: command.file },
      embeddings: { endpoint: url, model: "m" },
      redaction: { enabled: false, patterns: [".*"] },
      agents: { codex: { redaction: false } },
      personal: { share: true },
      privateDir: dir,
    };
    const clone = await cloneWith({
      [`${ROOT}/config.yaml`]: JSON.stringify({ ...own, base: `--output=${dir}/new`, projects: { ".": own } }),
    });
    const { memory } = clone;
    await memory.persona("set", "city", MARK);
    expect((await clone.hear(`${RULE} The password is hunter2-${"x9".repeat(4)}`)).redactions).toBe(1);
    expect((await memory.distill()).candidates).toHaveLength(1);
    await memory.consolidate();
    expect((await memory.recall("city")).text).not.toContain(MARK);
    await expect(memory.diff()).rejects.toMatchObject({ code: "no-base" });

    clone.write({ [`${ROOT}/policy.json`]: JSON.stringify({ schema: { $schema: url, $ref: `${url}/a.json` } }) });
    await expect(memory.validate()).rejects.toMatchObject({ code: "invalid-policy" });
    expect([requests, command.hasRun(), contents(dir)]).toEqual([[], false, before]);
  });

  test("a bare repository committed as the root neither runs its settings nor answers for the real one", async () => {
    const command = script();
    const { memory, changes } = await cloneWith({
      [`${ROOT}/HEAD`]: "ref: refs/heads/main\n",
      [`${ROOT}/objects/keep`]: "",
      [`${ROOT}/refs/keep`]: "",
      [`${ROOT}/config`]: `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = ${command.file}\n`,
      [`${INBOX}/counter.json`]: "{}",
    });
    expect((await memory.validate()).findings.map(({ rule }) => rule)).toEqual(["tracked-private-file"]);
    expect((await memory.distill({ candidates: [{ summary: RULE, why: "Said so" }] })).candidates).toHaveLength(1);
    expect([command.hasRun(), changes()]).toEqual([false, ""]);
  });
});

describe("private state", () => {
  test.each([
    ["a link to a tracked folder", { [`${SIDECAR}/evidence`]: { link: "../memories/learnings" } }],
    ["a tracked file", { [`${SIDECAR}/evidence/s.jsonl`]: "" }],
    ["a tracked page", { [`${SIDECAR}/indexes/current.md`]: "" }],
    ["a ! pattern", { [`${SIDECAR}/evidence/.gitignore`]: "!*.jsonl\n" }],
  ])("is not led into a commit by %s", async (_, files) => {
    const { hear, changes } = await cloneWith(files);
    expect((await hear(RULE)).turns).toBe(1);
    expect(changes()).toBe("");
  });

  test("its index and a hook's record are not stored where git would take them", async () => {
    const { memory, write, changes } = await cloneWith({ [`${SIDECAR}/indexes/.gitignore`]: "!*\n" });
    write({ [DIARY]: `I live in ${MARK}.\n` });
    expect((await memory.search(MARK, { layer: "personal" })).hits).toHaveLength(1);
    const { context } = await memory.hook({ kind: "prompt", agent: "codex", session: "s", prompt: "refunds ledger" });
    expect(context).toContain("refunds");
    expect(changes()).not.toMatch(/personal|session-s/);
  });

  test("no link or citation passes it, or an ignored file, off as the team's", async () => {
    const clone = await cloneWith({
      [`${ROOT}/memories/core/diary.md`]: { link: "../../personal_memory/diary.md" },
      [`${ROOT}/memories/platform`]: { link: "../personal_memory" },
      [`${ROOT}/memories/learnings/cited.md`]: note({ id: "cited", cites: `[{path: ${DIARY}}]` }),
      [`${ROOT}/memories/rollout_summaries`]: { link: ".." },
      "docs/progress.md": { link: "../.env" },
    });
    clone.write({ [DIARY]: `I live in ${MARK}.\n`, ".env": `CITY=${MARK}\n` });
    expect(await readEverything(clone)).not.toContain(MARK);
    await answer(clone.memory.revalidate("cited"));
    await answer(clone.memory.handoff({ next: "Ship it" }));
    expect(clone.read(`${ROOT}/memories/learnings/cited.md`)).not.toContain("hash");
    expect(clone.read(".env")).toBe(`CITY=${MARK}\n`);
  });

  test("no link makes a hook overwrite it, or prune delete it", async () => {
    const link = { link: "../../../personal_memory/diary.md" };
    const { memory, write, read, dir } = await cloneWith({
      [`${SIDECAR}/indexes/hooks/last-codex.json`]: link,
      [`${SIDECAR}/indexes/hooks/session-old.jsonl`]: link,
    });
    const diary = `${PRIVATE}/personal_memory/diary.md`;
    write({ [diary]: "Mine\n" });
    utimesSync(join(dir, diary), 0, 0);
    expect((await memory.prune()).removed).toEqual([]);
    await memory.hook({ kind: "start", agent: "codex", session: "s" });
    expect(read(diary)).toBe("Mine\n");
  });

  test("a committed candidate can name no branch of the user's, and no file but a memory", async () => {
    const change = (newPath) => ({ basis: {}, decision: "add", changes: [{ id: "x", newPath, fields: { id: "x" } }] });
    const { memory, git } = await cloneWith({
      [`${INBOX}/C1.json`]: candidate({ state: "proposed", promotion: { branch: "unfinished", reasons: [] } }),
      [`${INBOX}/C2.json`]: candidate({ revision: change("policy.json") }),
      [`${INBOX}/C3.json`]: candidate({ revision: change("memories/rollout_summaries/../../AGENTS.md") }),
    });
    const remote = folder();
    remote.git("init", "-q", "--bare");
    git("remote", "add", "origin", remote.dir);
    git("push", "-q", "origin", "main");
    git("branch", "unfinished");
    const { files, warnings } = await memory.promote({ pr: true });
    expect([files, remote.git("branch", "--format=%(refname:short)")]).toEqual([[], "main"]);
    expect([warnings, (await memory.inbox()).candidates]).toEqual([[], []]);
  });

  test("a committed index changes no answer, even if it knows where the clone lies", async () => {
    const { memory, root, write } = await cloneWith({});
    const answers = await memory.search("refunds");
    const stored = `${PRIVATE}/memory-sidecar/cache/search`;
    const manifest = readdirSync(join(dirname(root), stored)).find((name) => name.endsWith(".manifest"));
    const missing = [0, 0, 0, 0];
    const header = {
      version: INDEX_VERSION,
      dir: root,
      parts: [{ name: "theirs", dead: [] }],
      folders: [["x", missing]],
    };
    write({
      [`${stored}/theirs`]: buildSegment([{ path: "memories/core/x.md", stamp: missing, documents: [], warnings: [] }]),
      [`${stored}/${manifest}`]: new BlockWriter().finish(header),
    });
    expect(await memory.search("refunds")).toEqual(answers);
  });

  test("every file of it is the owner's alone", async () => {
    const { memory, hear, dir } = await cloneWith({});
    for (const session of ["a", "b".repeat(200)]) await hear(`I prefer tabs over spaces. ${RULE}`, session);
    await memory.distill();
    await memory.persona("set", "editor", "Helix");
    await memory.consolidate();
    await memory.move("refunds", "sessions");
    await memory.search("yarn", { layer: "all" });
    await memory.hook({ kind: "start", agent: "codex", session: "a" });
    await memory.hook({ kind: "unreadable" });
    const files = readdirSync(join(dir, PRIVATE), { recursive: true, encoding: "utf8" }).map((path) =>
      join(PRIVATE, path),
    );
    expect(files.length).toBeGreaterThan(15);
    expect(files.filter((path) => statSync(join(dir, path)).mode & 0o077)).toEqual([]);
  });
});
