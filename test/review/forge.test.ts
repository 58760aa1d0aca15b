import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { toReading } from "../../src/hosts/transcripts/formats.js";
import { openMemory } from "../../src/index.js";
import { ForgeApi } from "../../src/review/forge/forge.js";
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
  const call = (args, more = {}) =>
    new Promise<ReturnType<typeof JSON.parse>>((resolve) => {
      const options = { cwd: clone.dir, env: { ...process.env, ...env, ...more }, maxBuffer: 1 << 26 };
      execFile(process.execPath, [...NODE_CLI, ...args, "--json"], options, (_, stdout) =>
        resolve(JSON.parse(stdout)),
      ).stdin?.end();
    });
  const propose = async (candidates = [LESSON], answers = undefined) =>
    (await libraryIn(clone, {})).distill({ candidates, answers });
  const capture = async (from, more = {}, since = undefined) =>
    (await libraryIn(clone, { ...env, ...more })).capture([], { from, since }).catch((error) => ({ error }));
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
  return { ...clone, call, propose, capture, turns };
}

async function team(kind, requests = REQUESTS()) {
  const [forge, remote] = [await standInForge(kind, requests), await bare()];
  onTestFinished(forge.close);
  const address = `https://${kind}.com/acme/shop.git`;
  return { forge, remote, address, ...cloneOf(remote, address, forge.env) };
}

describe.each(["github", "gitlab"])("%s", (kind) => {
  test("the team's comments on merged requests are stored once, and a second run asks only for what is new", async () => {
    const { capture, forge, turns } = await team(kind);
    expect(await capture(kind, {}, "2027-01-01")).toMatchObject({ turns: 0 });
    expect(await capture(kind)).toMatchObject({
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
    expect(await capture(kind)).toMatchObject({ turns: 1 });
    expect(forge.calls.filter((line) => /\/\d\//.test(line))).toEqual(
      (kind === "github" ? ["/5/comments", "/5/reviews"] : ["/5/discussions"]).map((end) =>
        expect.stringContaining(end),
      ),
    );
  });

  test("rate limits and a cut connection are waited out, and a refusal keeps what came before", async () => {
    const { capture, forge, turns } = await team(kind);
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1" };
    forge.faults.push(
      { at: "/1/", status: 429, headers: { "retry-after": "0" } },
      { at: "/1/", status: 403, headers: spent },
      { at: "/1/" },
      { at: "/3/", status: 403, body: { message: "Resource not accessible" } },
    );
    expect((await capture(kind)).error.message).toMatch(/403 Resource not accessible.*goes on from there/);
    expect(turns()).toHaveLength(2);
    expect(await capture(kind)).toMatchObject({ turns: 2 });
    expect(new Set(turns().map(({ id }) => id)).size).toBe(4);
  });

  test("a comment that is cut is named with its pull request", async () => {
    const { capture } = await team(kind, [{ number: 7, comments: [{ body: "word ".repeat(30_000) }] }]);
    expect((await capture(kind)).warnings).toEqual([expect.stringMatching(/^1 record cut .*\(pull request 7\)$/)]);
  });

  test("a wrong token, a missing repository and a link to another host are named", async () => {
    const { capture, forge, git } = await team(kind);
    expect((await capture(kind, { GITHUB_TOKEN: "x", GITLAB_TOKEN: "x" })).error.message).toContain(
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
    expect([(await capture(kind)).error.message, other.calls]).toEqual([
      expect.stringContaining("token is not sent"),
      [],
    ]);
    git("remote", "set-url", "origin", `https://${kind}.com/acme/gone`);
    expect((await capture(kind)).error.message).toContain("404");
  });

  test("a review comment becomes a merged memory, and reaches a teammate's agent at that file", async () => {
    const { call, propose, forge, git, remote, address } = await team(kind);
    await call(["capture", "--from", kind]);
    expect((await call(["distill"])).candidates).toEqual([]);
    const brief = await call(["distill", "--brief"]);
    expect(brief.text).toMatch(/# Code reviews.*\[reviewer 1000, on src\/pay.ts/s);
    const guard = { text: "= 0[.]\\d", bad: ["a = 0.1"], good: ["a = 10"] };
    const { candidates } = await propose([{ ...LESSON, guard }] as never, brief.id);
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
  const { script } = parse(read(".gitlab/memrepo/job.yml")).memrepo;
  const output = git("-c", `alias.job=!set -e; CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD; ${script.join("\n")} true`, "job");
  expect(output).toMatch(/^Passed.*\nPassed.*\nWhat agents are told/);
});

/** The library in a clone, with some variables set until the test ends. */
function libraryIn({ dir }, env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value as string);
  onTestFinished(() => void vi.unstubAllEnvs());
  return openMemory({ root: join(dir, ".agent-memory") });
}

test("case 117: the GitLab job joins the project's pipelines, and checks a branch against the default one", async () => {
  const { call, git, write, read, commit } = await team("gitlab");
  const pipeline = "stages: [verify]\nunit:\n  stage: verify\n  script: npm test\n";
  write({ ".gitlab-ci.yml": pipeline });
  expect((await call(["init", "--ci"])).warnings).toEqual([expect.stringContaining("include:")]);
  const { memrepo: job, ...others } = parse(read(".gitlab/memrepo/job.yml"));
  // GitLab has this stage whatever `stages` says, and starts no pipeline that holds nothing else.
  expect([job.stage, job.needs, others, read(".gitlab-ci.yml")]).toEqual([".post", [], {}, pipeline]);
  git("switch", "-qc", "feature");
  commit();
  const script = `set -e; CI_COMMIT_BRANCH=feature; CI_DEFAULT_BRANCH=main; ${job.script.join("\n")} true`;
  expect(git("-c", `alias.job=!${script}`, "job")).toContain("What agents are told");
});

test("case 118: a GitLab under a path gets a bearer token and the project's own name", async () => {
  const { forge, remote } = await team("gitlab");
  const GITLAB_HOST = `${forge.env.GITLAB_HOST}/lab/`;
  const memory = await libraryIn(cloneOf(remote, `${GITLAB_HOST}acme/shop.git`), { ...forge.env, GITLAB_HOST });
  expect(await memory.capture([], { from: "gitlab" })).toMatchObject({ turns: 4 });
  expect(forge.calls[0]).toBe("GET /lab/api/v4/projects/acme%2Fshop/merge_requests");
});

test("case 118: a host of ghe.com is asked at its own API", async () => {
  const { forge, remote } = await team("github");
  const [realFetch, origins] = [fetch, new Set()];
  forge.requests.length = 0;
  // Every request ends at the stand-in, whatever its address.
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation((url, options) => {
    const { origin, pathname, search } = new URL(url as string);
    origins.add(origin);
    return realFetch(forge.env.GITHUB_API_URL + pathname + search, options);
  });
  onTestFinished(() => spy.mockRestore());
  const env = { GH_HOST: "acme.ghe.com", GH_TOKEN: forge.env.GITHUB_TOKEN };
  await (await libraryIn(cloneOf(remote, "https://acme.ghe.com/acme/shop.git"), env)).capture([], { from: "github" });
  expect([[...origins], forge.calls]).toEqual([["https://api.acme.ghe.com"], ["GET /repos/acme/shop/pulls"]]);
});

test("case 118: a secondary limit with no retry-after starts a wait of a minute", async () => {
  const { env, faults, close } = await standInForge("github");
  onTestFinished(close);
  faults.push({ at: "GET", status: 403, body: { message: "You have exceeded a secondary rate limit." } });
  const headers = { Authorization: `Bearer ${env.GITHUB_TOKEN}` };
  const onProgress = (message) => {
    throw new Error(message);
  };
  const api = new ForgeApi({ name: "GitHub", base: env.GITHUB_API_URL, headers, onProgress });
  await expect(api.get("/repos/acme/shop/pulls", {})).rejects.toThrow("waiting 60 s");
});

test("case 118: a promotion is pushed through a url.insteadOf of the environment", async () => {
  const { call, propose, remote, address, git } = await team("github");
  const key = `url.${remote.dir}.insteadOf`;
  git("config", "--unset", key);
  await propose();
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: key, GIT_CONFIG_VALUE_0: address, GIT_ALLOW_PROTOCOL: "file" };
  const { branch, warnings } = await call(["promote", "--pr"], env);
  expect([remote.git("branch", "--list", branch).trim(), warnings]).toEqual([branch, []]);
});

test("case 119: a review's summary is captured, and a private member's comment waits for a better token", async () => {
  const made = await team("github", [
    { number: 1, comments: [{ body: CENTS, by: "private" }], reviews: [{ body: "" }, { body: "Split such changes." }] },
    { number: 2, comments: [{ body: "Looks right." }] },
  ] as never);
  const capture = () => made.capture("github");
  made.forge.faults.push({ at: "/permission", status: 403, body: { message: "Must have push access" } });
  expect(await capture()).toMatchObject({ turns: 2, warnings: [expect.stringContaining("may not look up")] });
  expect(await capture()).toMatchObject({ turns: 1, warnings: [] });
  expect(made.turns().map(({ text }) => text)).toEqual(["Split such changes.", CENTS, "Looks right."]);
});
