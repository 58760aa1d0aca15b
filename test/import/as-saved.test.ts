import { beforeAll, describe, expect, test } from "vitest";
import { decodeSource } from "../../src/import/sources/decode.js";
import { project } from "../support/project.js";

const CLEAN = "## Style\n\n- Never push to main.\n  - Ask first.\n\n## Releases\n\nThe café 发布 runs on Tuesday.\n";
const utf16 = (text) => Buffer.from(text, "utf16le");

/** Node writes no legacy encoding, so the decoder is turned around. */
function encode(text, encoding) {
  const decoder = new TextDecoder(encoding);
  const table = new Map();
  for (let code = 0xfefe; code >= 0x8140; code -= 1) {
    const bytes = [code >> 8, code & 0xff];
    table.set(decoder.decode(Uint8Array.from(bytes)), bytes);
  }
  return Buffer.from([...text].flatMap((sign) => (sign < "\x80" ? sign.charCodeAt(0) : table.get(sign))));
}

describe("a legacy file", () => {
  let repo: Awaited<ReturnType<typeof project>>;
  beforeAll(async () => {
    repo = await project();
  });
  const plan = (content, options = {}) => {
    repo.write({ "CLAUDE.md": content });
    return repo.memory.import({ dryRun: true, ...options });
  };

  test.each([
    ["a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["UTF-16", utf16(`\ufeff${CLEAN}`)],
    ["big-endian UTF-16 and no BOM", utf16(CLEAN).swap16()],
    ["no-break spaces in its layout", CLEAN.replace(/(?<=^#+|^ *-|^ ?) /gm, "\u00a0")],
    ["colour codes", CLEAN.replace("Tuesday", "\x1b[1;32mTuesday\x1b[0m")],
    ["a stray NUL", CLEAN.replace("Tuesday.", "Tuesday.\0\0")],
  ])("with %s gives the clean file's result", async (_, content) => {
    const { diff, imported } = await plan(CLEAN);
    expect(imported).toHaveLength(2);
    // The mark under `text` finds the lines in the source again, so it is of them as they were saved.
    const unmarked = (text) => text.replace(/, text: [^ ]+/g, "");
    expect(unmarked((await plan(content)).diff)).toBe(unmarked(diff));
  });

  test.each([
    ["GBK", "提交代码前必须先运行测试，不要直接修改数据库。"],
    ["Big5", "提交程式前必須先執行測試，不要直接修改資料。"],
    ["Shift-JIS", "コミットの前に必ずテストを実行してください。"],
    ["EUC-KR", "커밋하기 전에 반드시 테스트를 실행하세요."],
  ])("in %s is read, and says so", async (encoding, text) => {
    const { diff, warnings } = await plan(encode(text, encoding));
    expect(diff).toContain(text);
    expect(warnings).toEqual([`CLAUDE.md is not UTF-8 and was read as ${encoding}.`]);
  });

  test("in an uncertain encoding is refused until it is named", async () => {
    const bytes = encode("Owner: 鹦鹉", "gbk");
    expect(await plan(bytes)).toMatchObject({
      imported: [],
      skipped: [{ reason: expect.stringMatching(/GBK.*--encoding/) }],
    });
    expect((await plan(bytes, { encoding: "gbk" })).diff).toContain("鹦鹉");
  });

  test("that is binary is refused", () => {
    expect(() => decodeSource(Buffer.from("PK\x03\x04\0\0\x08\0\0\0!\0x"), "a.md")).toThrow("a.md is not text");
  });
});

test("a legacy file that is saved again with other spacing or composition adds nothing", async () => {
  const repo = await project();
  repo.write({ "CLAUDE.md": CLEAN });
  await repo.memory.import();
  repo.write({ "CLAUDE.md": CLEAN.normalize("NFD").replaceAll("\n", " \n").replace("on Tuesday", "on\u00a0Tuesday") });
  expect(await repo.memory.import()).toMatchObject({ written: false, gone: [] });
});
