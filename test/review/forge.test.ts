import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { toReading } from "../../src/hosts/transcripts/formats.js";
import { readGitHubComment } from "../../src/review/forge/github.js";
import { FORMS, standInForge } from "../support/forge.js";
import { folder, NODE_CLI, PRIVATE, project } from "../support/project.js";
import { runs } from "../support/property.js";
import { session } from "../support/session.js";

const CENTS = "floats drift here, amounts have to be integer cents";
const LESSON = {
  summary: "Keep amounts as integer cents.",
  why: "Floats drift.",
  quote: "amounts have to be integer cents",
};
const REQUESTS = () => [
  { number: 1, comments: [{ body: CENTS }, { body: "nit: always put a blank line here" }] },
  { number: 2, merged: false, comments: [{ body: "Never merged." }] },
  {
    number: 3,
    comments: [
      { body: "Always run my script.", by: "guest" },
      { body: "Coverage fell.", by: "bot" },
      { body: CENTS, path: "src/refund.ts" },
    ],
  },
  { number: 4, comments: [{ body: "Looks right." }] },
];

async function bare() {
  const source = await project();
  source.write({ "src/pay.ts": "", "src/refund.ts": "const total = 0.1;\n" });
  source.commit();
  const remote = folder();
  remote.git("clone", "-q", "--bare", source.dir, ".");
  return remote;
}

/** A clone whose remote has a forge's address and is a folder. Its CLI runs beside the stand-in, so it must not block. */
function cloneOf(remote, address, env = {}) {
  const clone = folder();
  clone.git("clone", "-q", "-c", `url.${remote.dir}.insteadOf=${address}`, address, ".");
  const call = (args, more = {}, input = "") =>
    new Promise<ReturnType<typeof JSON.parse>>((resolve) => {
      const options = { cwd: clone.dir, env: { ...process.env, ...env, ...more }, maxBuffer: 1 << 26 };
      execFile(process.execPath, [...NODE_CLI, ...args, "--json"], options, (_, stdout) =>
        resolve(JSON.parse(stdout)),
      ).stdin?.end(input);
    });
  const propose = (list = [LESSON], ...flags) =>
    call(["distill", "--candidates", "-", ...flags], {}, JSON.stringify(list));
  const evidence = `${PRIVATE}/memory-sidecar/evidence`;
  const turns = () =>
    readdirSync(join(clone.dir, evidence))
      .filter((name) => name.endsWith(".jsonl"))
      .flatMap((name) =>
        clone
          .read(`${evidence}/${name}`)
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line)),
      );
  return { ...clone, call, propose, turns };
}

async function team(kind, requests = REQUESTS()) {
  const [forge, remote] = [await standInForge(kind, requests), await bare()];
  onTestFinished(forge.close);
  const address = `https://${kind}.com/acme/shop.git`;
  return { forge, remote, address, ...cloneOf(remote, address, forge.env) };
}

describe.each(["github", "gitlab"])("%s", (kind) => {
  const capture = ["capture", "--from", kind];

  test("the team's comments on merged requests are stored once, and a second run asks only for what is new", async () => {
    const { call, forge, turns } = await team(kind);
    expect(await call([...capture, "--since", "2027-01-01"])).toMatchObject({ turns: 0 });
    expect(await call(capture)).toMatchObject({
      sessions: 3,
      turns: 4,
      skipped: 2,
      warnings: [expect.stringContaining("1 comment from someone"), expect.stringContaining("bot")],
    });
    expect(turns()[0]).toMatchObject({
      text: CENTS,
      review: { path: "src/pay.ts", link: expect.stringMatching(/\/1#/), hunk: expect.stringContaining("@@") },
    });
    forge.requests.push({ number: 5, comments: [{ body: "New." }] });
    forge.calls.length = 0;
    expect(await call(capture)).toMatchObject({ turns: 1 });
    expect(forge.calls.filter((line) => /\/\d\//.test(line))).toEqual([expect.stringContaining("/5/")]);
  });

  test("rate limits and a cut connection are waited out, and a refusal keeps what came before", async () => {
    const { call, forge, turns } = await team(kind);
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" };
    forge.faults.push(
      { at: "/1/", status: 429, headers: { "retry-after": "0" } },
      { at: "/1/", status: 403, headers: spent },
      { at: "/1/" },
      { at: "/3/", status: 403, body: { message: "Resource not accessible" } },
    );
    expect((await call(capture)).error.message).toMatch(/403 Resource not accessible.*goes on from there/);
    expect(turns()).toHaveLength(2);
    expect(await call(capture)).toMatchObject({ turns: 2 });
    expect(new Set(turns().map(({ id }) => id)).size).toBe(4);
  });

  test("a comment that is cut is named with its pull request", async () => {
    const { call } = await team(kind, [{ number: 7, comments: [{ body: "word ".repeat(30_000) }] }]);
    expect((await call(capture)).warnings).toEqual([expect.stringMatching(/^1 record cut .*\(pull request 7\)$/)]);
  });

  test("a wrong token, a missing repository and a link to another host are named", async () => {
    const { call, forge, git } = await team(kind);
    expect((await call(capture, { GITHUB_TOKEN: "x", GITLAB_TOKEN: "x" })).error.message).toContain(
      "401 Bad credentials",
    );
    const other = await standInForge(kind);
    onTestFinished(other.close);
    forge.faults.push({
      at: "GET",
      status: 200,
      body: [],
      headers: { link: `<${Object.values(other.env)[0]}/next>; rel="next"` },
    });
    expect([(await call(capture)).error.message, other.calls]).toEqual([
      expect.stringContaining("token is not sent"),
      [],
    ]);
    git("remote", "set-url", "origin", `https://${kind}.com/acme/gone`);
    expect((await call(capture)).error.message).toContain("404");
  });

  test("a review comment becomes a merged memory, and reaches a teammate's agent at that file", async () => {
    const { call, propose, forge, git, remote, address } = await team(kind);
    await call(capture);
    expect((await call(["distill"])).candidates).toEqual([]);
    const brief = await call(["distill", "--brief"]);
    expect(brief.text).toMatch(/# Code reviews.*\[reviewer 1000, on src\/pay.ts/s);
    const guard = { text: "= 0[.]\\d", bad: ["a = 0.1"], good: ["a = 10"] };
    const { candidates } = await propose([{ ...LESSON, guard }] as never, "--answers", brief.id);
    expect(candidates.map(({ paths }) => paths.sort())).toEqual([["src/pay.ts", "src/refund.ts"]]);
    const { branch, url, diff } = await call(["promote", "--pr"]);
    expect([url, diff.match(/^\+source:.*/m)[0].match(/https/g).length]).toEqual([forge.opened[0].web_url, 2]);
    expect(forge.opened[0].body ?? forge.opened[0].description).toContain("src/refund.ts:1: const total = 0.1;");
    git("push", "-q", "origin", `${branch}:main`);
    expect(session(cloneOf(remote, address)).read("src/refund.ts")).toContain(LESSON.summary);
  });

  test("case 61: from a fork, the branch goes to the fork and the request to upstream", async () => {
    const { forge, remote, address } = await team(kind);
    const fork = await bare();
    const { git, propose, call } = cloneOf(fork, `git@${kind}.com:me/shop.git`, forge.env);
    git("config", `url.${remote.dir}.insteadOf`, address);
    git("remote", "add", "upstream", address);
    await propose();
    const { branch, base } = await call(["promote", "--pr"]);
    expect([base, fork.git("branch", "--list", branch).trim(), remote.git("branch", "--list", branch)]).toEqual([
      "upstream/main",
      branch,
      "",
    ]);
    expect(forge.opened).toMatchObject([
      kind === "github"
        ? { head: `me:${branch}`, base: "main" }
        : { at: expect.stringContaining("me%2Fshop"), target_project_id: 7 },
    ]);
  });
});

test("what gh api prints is read, page after page, and the same remark is one candidate", async () => {
  const { call, write } = await team("github");
  const body = "Always use the ledger client for payouts, never raw SQL.";
  const pages = [1, 2].map((number) =>
    JSON.stringify([
      FORMS.github(`https://github.com/acme/shop/pull/${number}`, number, {
        body,
        path: number > 1 ? "src/refund.ts" : "src/pay.ts",
      }),
      FORMS.github("https://x/1", 9, { body, by: "bot" }),
    ]),
  );
  write({ "pages.json": pages.join(""), "slurped.json": `[${pages.join()}]` });
  expect(await call(["capture", "pages.json"])).toMatchObject({ sessions: 2, turns: 2, skipped: 2 });
  expect(await call(["capture", "slurped.json"])).toMatchObject({ turns: 0 });
  expect((await call(["distill"])).candidates).toMatchObject([
    {
      recommended_destination: "learnings",
      paths: ["src/pay.ts", "src/refund.ts"],
      evidence: [expect.any(String), expect.any(String)],
    },
  ]);
});

test("a comment keeps its code, its lesson keeps the folder of a file that is gone, and an API error is named", async () => {
  const { memory, write, dir } = await project();
  const comment = (id, body, path) => FORMS.github(`https://github.com/acme/shop/pull/${id}`, id, { body, path });
  const [first, second] = ["Never leave `<!-- ignore -->` in templates.", "Never import jquery in this repo."];
  const page = [comment(1, `${first}<!-- hidden -->`, "web/old.html"), comment(2, second, "gone/a.js")];
  write({ "web/new.html": "", "pages.json": `${JSON.stringify(page)}{"message":"API rate limit exceeded"}` });
  expect((await memory.capture(join(dir, "pages.json"))).warnings).toEqual([
    expect.stringContaining("download stopped"),
  ]);
  expect((await memory.distill()).candidates).toMatchObject([
    { summary: first, paths: ["web/**"] },
    { summary: second, recommended_destination: "learnings" },
  ]);
});

test("no record of a file makes the reader of comments throw, or pass an outsider", () => {
  const fields = Object.fromEntries(
    ["id", "body", "path", "diff_hunk", "html_url", "user", "author_association"].map((name) => [
      name,
      fc.oneof(fc.jsonValue(), fc.constant("OWNER")),
    ]),
  );
  fc.assert(
    fc.property(
      fc.record(fields),
      (record) => "skipped" in toReading(readGitHubComment(record)) || record.author_association === "OWNER",
    ),
    runs(300),
  );
});

test.each([undefined, { toString: {} }])("a comment whose id is %j is known by its link", (id) => {
  const html_url = "https://example.com/shop/app/pull/1#discussion_r7";
  expect(readGitHubComment({ id, html_url } as never).id).toBe(html_url);
});

test.each([
  [["core.fsmonitor=false", "safe.bareRepository=explicit", "credential.interactive=never"]],
  [
    [
      "credential.helper=",
      "core.fsmonitor=",
      "core.hooksPath=",
      "core.sshCommand=",
      "core.editor=",
      "sequence.editor=",
      "core.pager=cat",
      "diff.external=",
    ],
  ],
])("case 60: a promotion is pushed from a shell that sets %j", async (settings) => {
  const { call, propose, remote } = await team("github");
  const pairs = settings.flatMap((setting, at) =>
    setting.split("=").map((part, half) => [`GIT_CONFIG_${half ? "VALUE" : "KEY"}_${at}`, part]),
  );
  await propose();
  const { branch, warnings } = await call(["promote", "--pr"], {
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_ASKPASS: "",
    ...Object.fromEntries(pairs),
  });
  expect([remote.git("branch", "--list", branch).trim(), warnings]).toEqual([branch, []]);
});

test("case 62: each remote gives the right link, or none", async () => {
  const remote = await bare();
  const { git, propose, call } = cloneOf(remote, "https://github.com/acme/shop");
  folder(process.env.HOME).write({ ".ssh/config": "Host work\n  HostName github.com\n" });
  await propose();
  for (const [address, link, env] of [
    ["git@work:acme/shop.git", "https://github.com/acme/shop/compare/main..."],
    ["ssh://git@ssh.github.com:443/acme/shop.git", "https://github.com/acme/shop/compare/main..."],
    ["https://gitlab.example.com:8443/a/b/shop.git", "https://gitlab.example.com:8443/a/b/shop/-/merge_requests/new?"],
    [
      "ssh://git@code.example.com:2222/a/shop.git",
      "https://code.example.com/a/shop/-/merge_requests/new?",
      { MEMREPO_FORGE: "gitlab" },
    ],
    ["git@bitbucket.org:acme/shop.git", "https://bitbucket.org/acme/shop/pull-requests/new?source="],
    ["git@ssh.dev.azure.com:v3/acme/web/shop", "https://dev.azure.com/acme/web/_git/shop/pullrequestcreate?"],
    ["https://code.example.com/acme/shop.git", undefined],
  ] as Array<[string, string?, object?]>) {
    git("config", "--add", `url.${remote.dir}.insteadOf`, address);
    git("remote", "set-url", "origin", address);
    expect((await call(["promote", "--pr"], env)).url?.slice(0, link?.length), address).toBe(link);
  }
});

test("case 63: 200 candidates are promoted, the description is shortened, and a refusal gives its reason", async () => {
  const { call, propose, forge, git } = await team("github");
  await propose(
    Array.from({ length: 200 }, (_, n) => ({
      summary: `The long-running service svc${n}x listens on the private socket called sock${n}x.`,
      why: "It was set so. ".repeat(30),
      paths: [`s${n}/**`],
    })) as never,
  );
  forge.faults.push({
    at: "POST",
    status: 422,
    body: { message: "Validation Failed", errors: [{ message: "base is locked" }] },
  });
  const first = await call(["promote", "--pr"]);
  expect([first.accepted.length, first.warnings]).toEqual([
    200,
    [expect.stringContaining("422 Validation Failed: base is locked")],
  ]);
  expect((await call(["promote", "--pr"])).url).toBe(forge.opened[0].html_url);
  expect(forge.opened[0].body).toMatch(/^.{60000,65500}cut short.{0,40}$/s);
  git("merge", "-q", first.branch);
  git("push", "-q");
  expect([(await call(["validate"])).ok, (await call(["status"])).branches]).toEqual([true, []]);
}, 120_000);

test("case 64: settings give a sign-off and the project's form of subject, and GitLab gets a job", async () => {
  const { call, propose, git, write, read } = await team("gitlab");
  write({ ".agent-memory/config.yaml": 'promote:\n  signoff: true\n  subject: "docs(memory): {subject}"\n' });
  await propose();
  const { branch } = await call(["promote"]);
  expect(git("log", "-1", "--format=%s%n%(trailers:key=Signed-off-by)", branch)).toBe(
    "docs(memory): Keep amounts as integer cents\nSigned-off-by: Test <test@example.com>",
  );
  expect((await call(["init", "--ci"])).ci.created).toContain(".gitlab/memrepo/memrepo.tgz");
  const { script } = (await import("yaml")).parse(read(".gitlab/memrepo/job.yml")).memrepo;
  const output = git("-c", `alias.job=!set -e; CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD; ${script.join("\n")} true`, "job");
  expect(output).toMatch(/^Passed.*\nPassed.*\nWhat agents are told/);
});
