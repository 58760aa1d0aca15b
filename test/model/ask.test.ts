import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { askModel } from "../../src/model/ask.js";
import { resolveSettings } from "../../src/store/settings/resolve.js";
import { completion, standInCommand, standInModel } from "../support/model.js";
import { tempDir } from "../support/project.js";

const KEY = ["plain", "words", "as", "key"].join("-");
const schema = { type: "object", properties: { word: { type: "string" } }, required: ["word"] };
const request = { system: "Name a word.", prompt: "退款", schema };
const hello = { word: "hello", candidates: [] };

async function settingsOf(model) {
  const { settings } = await resolveSettings(undefined, tempDir());
  return { ...settings, ...Object.fromEntries(Object.entries(model).map(([name, value]) => [`model.${name}`, value])) };
}
const ask = async (model, more = {}) => askModel(await settingsOf(model), { ...request, ...more });

afterEach(() => vi.unstubAllEnvs());

describe("an endpoint", () => {
  test.each([
    ["", "/v1/chat/completions"],
    ["/v1/", "/v1/chat/completions"],
    ["/v1/chat/completions", "/v1/chat/completions"],
    ["/", "/chat/completions"],
    ["/api", "/api/v1/chat/completions"],
    ["/openai?version=2", "/openai/chat/completions?version=2"],
  ])("given as %j is found at %s", async (typed, served) => {
    const { url, requests } = await standInModel(({ url }) => (url === served ? completion(hello) : { status: 404 }));
    expect(await ask({ endpoint: url + typed, name: "small", apiKey: KEY })).toEqual(hello);
    expect(requests.at(-1)).toMatchObject({ headers: { authorization: `Bearer ${KEY}` }, body: { model: "small" } });
  });

  test.each([
    '```json\n{"word": "hello", "candidates": []}\n```',
    '<think>Perhaps {"candidates": []}</think>\n{"word": "hello", "candidates": []}',
    'Here is {it}:\n```\n{"word": "hello", "candidates": []}\n```\nAnything else?',
  ])("may reply %j", async (reply) => {
    const { url } = await standInModel(() => completion(reply));
    expect(await ask({ endpoint: url })).toEqual(hello);
  });

  test("that refuses response_format is offered it once", async () => {
    const { url, requests } = await standInModel(({ body }) =>
      body.response_format ? { status: 400 } : completion(hello),
    );
    const settings = await settingsOf({ endpoint: url });
    expect([await askModel(settings, request), await askModel(settings, request)]).toEqual([hello, hello]);
    expect(requests.map(({ body }) => "response_format" in body)).toEqual([true, false, false]);
  });

  test("is tried three times at most", async () => {
    const replies = [{ status: 503 }, completion("Sorry"), completion({ word: 1 }), completion(hello)];
    const { url, requests } = await standInModel((_, nth) => replies[nth - 1]);
    await expect(ask({ endpoint: url })).rejects.toThrow('no list of "candidates"');
    expect(requests).toHaveLength(3);
  });

  test.each([
    [{ status: 401, body: { error: KEY } }, /401; check model.apiKey$/],
    [{ status: 404, body: { error: { message: `no model for ${KEY}` } } }, /no model for \[REDACTED:key\]/],
    [{ status: 429, headers: { "retry-after": "3600" } }, /429/],
    [{ status: 429, headers: { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" } }, /429/],
    [undefined, /did not answer within 1 s/],
  ])("is not asked again after %j", async (reply, message) => {
    const { url, requests } = await standInModel(() => reply);
    await expect(ask({ endpoint: url, apiKey: KEY, timeoutSeconds: 1 })).rejects.toThrow(message);
    expect(requests).toHaveLength(1);
  });

  test.each([
    ["no Retry-After", () => ({})],
    ["a date", () => ({ "retry-after": new Date(Date.now() + 2500).toUTCString() })],
    ["a date that has passed", () => ({ "retry-after": new Date(0).toUTCString() })],
  ])("case 37: a 429 with %s is waited out", async (_, headers) => {
    let liftedAt = 0;
    const { url, requests } = await standInModel(() => {
      liftedAt ||= Date.now() + 1200;
      return Date.now() < liftedAt ? { status: 429, headers: headers() } : completion(hello);
    });
    expect(await ask({ endpoint: url })).toEqual(hello);
    expect(requests).toHaveLength(2);
  });

  test("case 37: with HTTPS_PROXY set, a failure to connect says how to use it", async () => {
    const { url } = await standInModel(() => completion(hello));
    const endpoint = url.replace("http:", "https:");
    for (const name of ["HTTPS_PROXY", "https_proxy"]) vi.stubEnv(name, undefined);
    await expect(ask({ endpoint })).rejects.toThrow(/cannot be reached: \w+$/);
    vi.stubEnv("HTTPS_PROXY", url);
    await expect(ask({ endpoint })).rejects.toThrow("to go through HTTPS_PROXY, set NODE_USE_ENV_PROXY=1");
  });

  test("cannot redirect the request", async () => {
    const other = await standInModel(() => completion(hello));
    const { url } = await standInModel(() => ({ status: 307, headers: { location: other.url } }));
    await expect(ask({ endpoint: url, apiKey: KEY })).rejects.toThrow("a redirect");
    expect(other.requests).toEqual([]);
  });
});

describe.skipIf(process.platform === "win32")("a command", () => {
  const CLAUDE = `console.log(JSON.stringify({ subtype: "success", structured_output: ${JSON.stringify(hello)} }))`;

  test("claude runs without tools, in an empty folder, and never from the project", async () => {
    const [planted, own] = [standInCommand("claude", "process.exit(1)"), standInCommand("claude", CLAUDE)];
    vi.stubEnv("PATH", [planted.dir, ".", own.dir].join(delimiter));
    expect(await ask({ command: "claude" }, { project: planted.dir })).toEqual(hello);
    const { args, cwd, ...call } = own.call();
    expect(call).toEqual({ files: [], input: "退款", child: "1" });
    expect(args.slice(0, 5)).toEqual(["-p", "--safe-mode", "--tools", "", "--no-session-persistence"]);
    expect(existsSync(cwd)).toBe(false);
    vi.stubEnv("PATH", planted.dir);
    await expect(ask({ command: "claude" }, { project: planted.dir })).rejects.toThrow("not on the PATH outside");
  });

  test("codex gets the schema as a file, and replies in one", async () => {
    const { file, call } = standInCommand(
      "codex",
      `const after = (flag) => args[args.indexOf(flag) + 1];
      const [word] = JSON.parse(fs.readFileSync(after("--output-schema"))).required;
      fs.writeFileSync(after("-o"), JSON.stringify({ word, candidates: [] }));`,
    );
    expect(await ask({ command: file })).toEqual({ word: "word", candidates: [] });
    expect(call()).toMatchObject({ files: [], input: "Name a word.\n\n退款", child: "1" });
  });

  test.each([
    ['console.log(\'{"subtype":"success","is_error":true,"result":"Not logged in"}\')', "claude failed: Not logged in"],
    ['console.error("unknown option"); process.exit(1)', "claude failed: unknown option"],
    ["setTimeout(() => {}, 20000)", "did not answer within 1 s"],
  ])("that does %s is reported", async (script, message) => {
    await expect(ask({ command: standInCommand("claude", script).file, timeoutSeconds: 1 })).rejects.toThrow(message);
  });

  test.each([
    ["codex", "codex"],
    ["claude-code", "hello"],
    ["cursor", "hello"],
    [undefined, "hello"],
  ])("auto asks the host %s, or else the first command on the PATH", async (agent, word) => {
    const codex = standInCommand("codex", `console.log('{"word": "codex", "candidates": []}')`);
    vi.stubEnv("PATH", [codex.dir, standInCommand("claude", CLAUDE).dir].join(delimiter));
    expect(await ask({ command: "auto" }, { agent })).toEqual({ word, candidates: [] });
  });

  const LONG = `Ask @dana about @types/node.\n${"退款 goes back.\n".repeat(10_000)}`;

  test("gemini gets a long prompt in a file, where it leaves an @ alone", async () => {
    const { dir } = standInCommand(
      "gemini",
      `const word = fs.readFileSync(process.env.GEMINI_SYSTEM_MD, "utf8");
      console.log(JSON.stringify({ response: JSON.stringify({ word, candidates: [] }) }));`,
    );
    vi.stubEnv("PATH", [standInCommand("claude", CLAUDE).dir, dir].join(delimiter));
    const { word } = await ask({ command: "auto" }, { agent: "gemini-cli", prompt: LONG });
    expect(word).toContain(JSON.stringify(schema));
    expect(word).toContain(LONG);
  });

  test("copilot gets a long prompt as its input", async () => {
    const { file, call } = standInCommand("copilot", `console.log('${JSON.stringify(hello)}')`);
    expect(await ask({ command: file }, { prompt: LONG })).toEqual(hello);
    expect(call().input).toContain(LONG);
  });

  test.each([
    ["gemini", 'A warning\n{\n  "error": { "message": "No login" }\n}'],
    ["gemini", "No login"],
    ["copilot", "No login\n\nTo log in, run it."],
  ])("%s that fails with %j is reported", async (name, stderr) => {
    const { file } = standInCommand(name, `console.error(${JSON.stringify(stderr)}); process.exit(1)`);
    await expect(ask({ command: file })).rejects.toThrow(`${name} failed: No login`);
  });

  test("auto says so when no agent is installed", async () => {
    vi.stubEnv("PATH", tempDir());
    await expect(ask({ command: "auto" }, { agent: "codex" })).rejects.toThrow(
      /none of claude, codex.* is on the PATH/,
    );
  });

  test.each(["./claude", "claude --verbose", "cursor"])("%s is refused", async (command) => {
    await expect(ask({ command })).rejects.toThrow("must be auto, claude, codex");
  });
});
