import { chmodSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { openMemory } from "../../../src/index.js";
import { standInGitHub } from "../../support/github.js";
import { folder, project } from "../../support/project.js";
import { said } from "../../support/transcript.js";

const YARN = "Always use yarn in this repo, never npm.";
const TABS = "Always indent Makefiles with tabs, never spaces.";
const UTC = "Always store timestamps in UTC, never in local time.";
const ASTHMA = "I have asthma and see a physiotherapist every week.";
const ADDRESS = "https://forge.example/acme/shop.git";

afterEach(() => vi.unstubAllEnvs());

async function team() {
  const remote = folder();
  remote.git("clone", "-q", "--bare", (await project()).dir, ".");
  async function join() {
    const clone = folder();
    clone.git("clone", "-q", "-c", `url.${remote.dir}.insteadOf=${ADDRESS}`, ADDRESS, ".");
    const memory = await openMemory({ cwd: clone.dir });
    let sessions = 0;
    async function hear(texts, options = {}) {
      clone.write({ ".git/said.jsonl": said(...texts) });
      await memory.capture(`${clone.dir}/.git/said.jsonl`, { session: `s${++sessions}` });
      return memory.distill(options);
    }
    return { ...clone, memory, hear };
  }
  const github = await standInGitHub("acme/shop", "stand-in");
  vi.stubEnv("GITHUB_API_URL", github.url);
  vi.stubEnv("GITHUB_TOKEN", "stand-in");
  const [author, mate] = [await join(), await join()];
  function squashMerge(branch) {
    mate.git("pull", "-q");
    mate.git("merge", "-q", "--squash", `origin/${branch}`);
    mate.commit("Memory (#1)");
    mate.git("push", "-q", "origin", "main", `:${branch}`);
    github.pulls.at(-1).state = "closed";
  }
  function deleteInReview(branch, path) {
    mate.git("fetch", "-q");
    mate.git("switch", "-q", branch);
    mate.git("rm", "-q", `.agent-memory/${path}`);
    mate.commit("Not this one");
    mate.git("push", "-q");
    mate.git("switch", "-q", "main");
  }
  function refusePushes() {
    remote.write({ "hooks/pre-receive": "#!/bin/sh\necho down for repairs\nexit 1\n" });
    chmodSync(`${remote.dir}/hooks/pre-receive`, 0o755);
    return () => rmSync(`${remote.dir}/hooks/pre-receive`);
  }
  return { remote, github, author, mate, squashMerge, deleteInReview, refusePushes };
}

test("a failed push, its retry, a squash merge, and a rejection that a teammate's distiller respects", async () => {
  const { remote, github, author, mate, squashMerge, refusePushes } = await team();
  await author.hear([YARN, TABS, ASTHMA]);
  author.commit("Work that is not pushed yet");
  const mend = refusePushes();
  await expect(author.memory.promote({ pr: true, reject: ["C2"], reason: "ask @someone" })).rejects.toThrow(
    /down for repairs.*promote --pr/s,
  );
  expect(github.pulls).toEqual([]);

  mend();
  const { url, branch, commit } = await author.memory.promote({ pr: true });
  expect([url, remote.git("rev-parse", branch), remote.git("rev-list", "--count", `main..${branch}`)]).toEqual([
    github.pulls[0].html_url,
    commit,
    "1",
  ]);
  expect(github.pulls).toMatchObject([{ head: branch, base: "main", title: expect.stringContaining("yarn") }]);
  expect(github.pulls[0].body).toMatch(
    /C1: Always use yarn.* \| add \| core \|.*C2 \| rejected \| none \| ask @&#8203;someone.*Files changed/s,
  );
  expect(github.pulls[0].body + remote.git("log", "--all", "-p")).not.toMatch(/Makefile|asthma/);

  squashMerge(branch);
  expect(await mate.hear([TABS])).toMatchObject({
    candidates: [],
    discarded: [{ reason: "The team rejected it before." }],
  });
  expect((await mate.memory.add(TABS)).written).toBe(true);

  await author.hear([UTC]);
  expect((await author.memory.promote({ pr: true })).branch).not.toBe(branch);
  expect(github.pulls).toHaveLength(2);
  await expect(author.memory.promote(["C1"])).rejects.toThrow("C1 is landed already");
});

test("a later round joins the open pull request, and a memory that a reviewer deleted counts as rejected", async () => {
  const { remote, github, author, mate, squashMerge, deleteInReview, refusePushes } = await team();
  const { candidates } = await author.hear([YARN, TABS]);
  const { branch } = await author.memory.promote({ pr: true });

  await author.hear([UTC]);
  const mend = refusePushes();
  await expect(author.memory.promote({ pr: true })).rejects.toMatchObject({ code: "push-failed" });
  mend();
  deleteInReview(branch, candidates[1].draft_write);
  expect((await author.memory.promote({ pr: true })).branch).toBe(branch);
  expect(github.pulls).toMatchObject([
    { body: expect.stringMatching(/yarn.*C2 \| rejected.*A reviewer deleted it.*UTC/s) },
  ]);
  expect(remote.git("ls-tree", "-r", "--name-only", branch)).not.toContain("makefiles");

  squashMerge(branch);
  expect((await mate.memory.list({ layer: "core" })).memories.map(({ summary }) => summary).sort()).toEqual([
    UTC,
    YARN,
  ]);
  expect((await mate.memory.validate()).findings).toEqual([]);
  expect((await mate.hear([TABS])).candidates).toEqual([]);
  author.git("pull", "-q");
  expect((await author.hear([TABS])).candidates).toEqual([]);
});

test("only what the user was shown is published", async () => {
  const { author, github } = await team();
  await author.hear([YARN]);
  await author.hear([TABS], { background: true });
  expect(await author.memory.promote({ pr: true })).toMatchObject({
    accepted: ["C1"],
    warnings: [expect.stringMatching(/not seen them: C2/)],
  });
  await author.memory.inbox();
  expect((await author.memory.promote({ pr: true })).accepted).toEqual(["C2"]);
  expect(github.pulls).toHaveLength(1);
});

test("case 95: what went into the working tree can still be published, unless its file was edited", async () => {
  const { author, remote } = await team();
  await author.hear([YARN, TABS], { background: true });
  const { files } = await author.memory.promote({ here: true });
  const { branch, warnings } = await author.memory.promote("C1", { pr: true });
  expect(remote.git("grep", "-l", "use yarn", branch)).toMatch(/memories\/(core|learnings)\//);
  expect(warnings).toEqual([expect.stringContaining("C1 is also in your working tree")]);
  const path = `.agent-memory/${files.find((file) => file.includes("indent"))}`;
  author.write({ [path]: author.read(path).replaceAll("Makefiles", "recipes") });
  await expect(author.memory.promote("C2", { pr: true })).rejects.toThrow(/edited since/);
});

test("a kept lesson with a guard, tags and a body can be published, and not once a tag is taken out of its file", async () => {
  const { author } = await team();
  const guard = { command: "^npm i", bad: ["npm i"], good: ["yarn"] };
  const lesson = {
    summary: YARN,
    why: "Two lock files.",
    body: "CI reads one.",
    tags: ["acme"],
    paths: ["web/**"],
    guard,
  };
  await author.memory.distill({ candidates: [lesson] });
  const path = `.agent-memory/${(await author.memory.promote({ here: true })).files[0]}`;
  expect((await author.memory.promote("C1", { pr: true, dryRun: true })).accepted).toEqual(["C1"]);
  author.write({ [path]: author.read(path).replace("acme", "tools") });
  await expect(author.memory.promote("C1", { pr: true })).rejects.toThrow(/edited since/);
});

test("case 96: when nothing that waits was shown, a pull request fails and says how to go on", async () => {
  const { author, github } = await team();
  await author.hear([YARN], { background: true });
  const { status, stderr } = author.run(["promote", "--pr"]);
  expect([status, github.pulls]).toEqual([1, []]);
  expect(stderr).toMatch(/C1: You have not seen it.*memrepo inbox/);
});

test("when the API refuses, the branch is pushed and the link is given", async () => {
  const { author, remote } = await team();
  vi.stubEnv("GITHUB_TOKEN", "expired");
  await author.hear([YARN]);
  const { url, branch, commit, warnings } = await author.memory.promote({ pr: true });
  expect([url, remote.git("rev-parse", branch)]).toEqual([
    `https://forge.example/acme/shop/compare/main...${branch}?expand=1`,
    commit,
  ]);
  expect(warnings).toEqual([expect.stringContaining("401 Bad credentials")]);
});

test("without a token, a stand-in for gh opens the pull request", async () => {
  const { author } = await team();
  const bin = folder();
  bin.write({ gh: `#!/bin/sh\n{ echo "$@"; cat; } > "${bin.dir}/call"\necho https://github.example/pull/7\n` });
  chmodSync(join(bin.dir, "gh"), 0o755);
  vi.stubEnv("GITHUB_TOKEN", "");
  vi.stubEnv("PATH", bin.dir + delimiter + process.env.PATH);
  await author.hear([YARN]);
  const { url, branch } = await author.memory.promote({ pr: true });
  expect(url).toBe("https://github.example/pull/7");
  expect(bin.read("call")).toMatch(new RegExp(`^pr create --head ${branch} --base main --title .*## Decisions`, "s"));
});

test("a lesson that is repeated in another session keeps its layer", async () => {
  const { author } = await team();
  const texts = [
    "Remember: prefer composition over inheritance in the services.",
    "Remember that the staging database is reset every night at 02:00.",
  ];
  const destinations = async () => (await author.hear(texts)).candidates.map((entry) => entry.recommended_destination);
  expect(await destinations()).toEqual(["learnings", "learnings"]);
  expect(await destinations()).toEqual(["learnings", "learnings"]);
});

test("the checklist needs a terminal", async () => {
  expect((await project()).json(["promote", "-i"])).toMatchObject({ exit: 2, error: { code: "no-terminal" } });
});
