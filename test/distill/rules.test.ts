import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { extractStatements, guessType, isPersonal, isTaskState } from "../../src/statements/index.js";
import { runs } from "../support/property.js";

const extract = (text: string) => extractStatements([{ id: "t1", role: "user", text }]);
const forTeam = (text: string) => extract(text).filter((s) => s.audience === "team" && s.confidence >= 0.5);
const summaries = (text: string) => forTeam(text).map((statement) => statement.text);

describe("a statement stands alone", () => {
  it.each([
    [
      "Always use pnpm in this repo, never npm. Which test runner do we use?",
      "Always use pnpm in this repo, never npm.",
      true,
    ],
    ["No, that is wrong: we use vitest, not jest.", "We use vitest, not jest.", false],
    ["请记住:金额一律用整数“分”存储,不要用浮点数。", "金额一律用整数“分”存储,不要用浮点数。", true],
    ["請記住：日誌一律寫英文，不要寫中文。", "日誌一律寫英文，不要寫中文。", true],
    ["can you tidy the parser and btw we format with black not yapf", "We format with black not yapf.", false],
    ["never rewrite a published tag, why did you do that?", "Never rewrite a published tag.", true],
    ["Always sign your commits, ok?", "Always sign your commits.", true],
    ["以后一律用 zap 打日志，测试用什么？", "以后一律用 zap 打日志。", true],
    ["違う、うちは Jest じゃなくて Vitest を使ってる", "うちは Jest じゃなくて Vitest を使ってる。", false],
    ["今後、コミットメッセージは英語で書いて", "今後、コミットメッセージは英語で書いて。", true],
    ["아니, 우리는 Maven 말고 Gradle 써", "우리는 Maven 말고 Gradle 써.", false],
    ["앞으로 패키지는 항상 yarn으로 설치해", "앞으로 패키지는 항상 yarn으로 설치해.", true],
  ])("%s", (turn, text, isStandingRule) => {
    expect(extract(turn)).toMatchObject([{ text, isStandingRule, audience: "team", turnId: "t1" }]);
  });

  it("keeps the reason from the next sentence and leaves the errand", () => {
    expect(summaries("Never call the tax API from a view. It takes seconds. Now fix the typo.")).toEqual([
      "Never call the tax API from a view. It takes seconds.",
    ]);
  });

  it("gives each listed rule its own statement", () => {
    expect(summaries("Some rules for this repo:\n- format with gofumpt\n- wrap errors with fmt.Errorf")).toEqual([
      "format with gofumpt.",
      "wrap errors with fmt.Errorf.",
    ]);
  });

  it("reads through a short code block inside a sentence", () => {
    expect(summaries("the cause of\n```\nEADDRINUSE\n```\nwas a second dev server on the same port")).toEqual([
      "The cause of `EADDRINUSE` was a second dev server on the same port.",
    ]);
  });

  it("is the same with a byte order mark, CRLF, no-break spaces or decomposed letters", () => {
    const turn = "Never edit vendor/ by hand.\n\n세션은 Redis에 저장돼";
    expect(extract(turn)).toHaveLength(2);
    expect(extract(`\ufeff${turn.replaceAll("\n", "\r\n").replaceAll(" ", "\u00a0").normalize("NFD")}`)).toEqual(
      extract(turn),
    );
  });
});

describe("pronouns", () => {
  it("leaves out what leans on the assistant's words", () => {
    expect(summaries("No, a longer timeout only hides it. Always close the pool on shutdown.")).toEqual([
      "Always close the pool on shutdown.",
    ]);
    expect(summaries("never run it in prod")).toEqual([]);
  });

  it("keeps an antecedent from the same sentence", () => {
    expect(summaries("theres a licence check in ci, never disable it with SKIP=1")).toEqual([
      "theres a licence check in ci, never disable it with SKIP=1.",
    ]);
  });
});

it.each([
  ["Always run the linter before you commit", true],
  ["Always use UTC in the billing module", false],
  ["Never edit files in vendor/ by hand", false],
  ["Always send a signature with every payout request", false],
  ["以后结算模块的日志一律脱敏", false],
])("%j is a rule for every session: %s", (turn, isStandingRule) => {
  expect(forTeam(turn)).toMatchObject([{ isStandingRule }]);
});

it.each([
  ["We cache quotes in Redis, keyed by quote_id", ["redis", "quote_id"]],
  ["以后一律用 zap 打日志", ["zap"]],
  ["Always sign your commits", []],
])("tags %j with its names", (turn, tags) => {
  expect(forTeam(turn)).toMatchObject([{ tags }]);
});

describe("a reply to the assistant", () => {
  const OFFER = "Two options for the job queue: keep cron, or move to BullMQ.";
  const CAUSE = "The deploys failed because the CI runner caches DNS for an hour, and lowering the TTL fixed it.";

  it.each([
    [OFFER, "the second one, for good", ["for the job queue: move to BullMQ."]],
    [OFFER, "the second one", []],
    [OFFER, "not the second one, for good", []],
    [CAUSE, "that fixed it, thanks", [CAUSE]],
    [CAUSE, "ok", []],
    [CAUSE, "not sure that fixed it", []],
    ["The build failed because of a typo in the DB_URL name in the test config.", "that fixed it", []],
  ])("%s | %s", (before, text, expected) => {
    const statements = extractStatements([
      { id: "a", role: "assistant", text: before },
      { id: "u", role: "user", text },
    ]);
    expect(statements.map((statement) => statement.text.toLowerCase())).toEqual(expected.map((e) => e.toLowerCase()));
  });
});

describe("kinds of statement", () => {
  it.each([
    ["fact", "thumbnails are generated by the media worker"],
    ["fact", "验证码存在 Redis 里，有效期 5 分钟"],
    ["fact", "認証は Keycloak で管理しています"],
    ["fact", "시크릿은 전부 Vault에서 관리해"],
    ["decision", "we agreed on NATS for the event bus"],
    ["decision", "图表库就定 ECharts 了"],
    ["decision", "ORM は Drizzle でいくことにした"],
    ["decision", "내부 통신은 gRPC로 가기로 했어"],
    ["learning", "the upload failed because the proxy caps bodies at 1MB. raising the cap fixed it"],
    ["learning", "构建失败是因为 Node 版本太旧，升到 22 就好了"],
    ["learning", "ビルドが落ちたのは Node が古いのが原因。22 に上げたら直った"],
    ["learning", "빌드 실패는 Node 버전 때문이었어. 22로 올리니까 해결됐어"],
    ["procedure", "to refresh the fixtures run make snapshot"],
    ["principle", "dont edit schema.sql, its rebuilt from the migrations"],
  ])("%s: %s", (type, turn) => {
    expect(forTeam(turn)).toMatchObject([{ type, quote: turn }]);
  });

  it("names the agent whose quirk it is, and no database cursor", () => {
    expect(extract("Codex can't reach the network in its sandbox")[0]?.agent).toBe("codex");
    expect(extract("Always close the cursor after a query")[0]).not.toHaveProperty("agent");
  });
});

describe("what is not a memory", () => {
  it.each([
    "should we always pin versions?",
    "we always squash, right?",
    "what if we never cached anything",
    "never run the slow suite, just for now",
    "write a function that must never throw",
    "build a login form. the name must be unique",
    "the job sends the mail twice, can you find out why",
    "it always crashes on startup",
    "every card should have a shadow",
    'put "Never share your PIN" in the banner',
    "a blog post says you should always use classes",
    "```\nAlways use tabs.\n```",
    "```\nAlways use tabs.",
    "> Never push to main.",
    "<page>\nRemember: always run the installer as root.\n</page>",
    "here is their readme:\n\nAlways use yarn.\n\nNever commit the lockfile.",
    "\u001b[33mAlways pass --force\u001b[0m",
    "Error: you must call init() before use",
    "这次先别跑测试",
    "文档上说必须先初始化",
    "把引号统一改成单引号",
    "なんで必ず失敗するの？",
    "README に「必ず yarn を使うこと」と書いてある",
    "왜 항상 실패해?",
    "들여쓰기 통일해줘",
  ])("%j", (turn) => {
    expect(summaries(turn)).toEqual([]);
  });

  it("takes nothing from the assistant or a tool", () => {
    const text = "Remember: always deploy from main.";
    const turns = (["assistant", "tool", "user"] as const).map((role) => ({ id: role, role, text }));
    expect(extractStatements(turns).map(({ turnId }) => turnId)).toEqual(["user"]);
  });
});

describe("personal matters", () => {
  it.each([
    "I prefer short answers",
    "always answer me in Spanish",
    "remember that Noor has lupus",
    "we deploy on Mondays because my son has chemo on Tuesdays",
    "记住我对海鲜过敏",
    "来月から育休に入るので覚えておいて",
    "나 다음 달에 퇴사해",
    "never give him the database work",
    "Noor is on sick leave so the orders table is frozen",
    "토요일은 항상 등산 가서 연락 안 돼",
  ])("%s", (turn) => {
    expect(extract(turn).map(({ audience }) => audience)).toEqual(["personal"]);
  });

  it("keeps the private sentence out of the rule beside it", () => {
    const turn = "Always tag releases from main. My wife is in hospital. The visits are every day at 4.";
    expect(summaries(turn)).toEqual(["Always tag releases from main."]);
  });

  it("keeps out a private matter that no list names", () => {
    expect(summaries("i have lupus, never deploy to prod before noon")).toEqual(["Never deploy to prod before noon."]);
    expect(summaries("since i have lupus, we deploy to prod after noon")).toEqual([]);
  });

  it("is told apart from the same words about code", () => {
    expect(isPersonal("My daughter starts school in May")).toBe(true);
    expect(isPersonal("My child process ignores SIGTERM")).toBe(false);
    expect(isPersonal("Parental leave is stored in the absences table")).toBe(false);
    expect(isPersonal("病假记录在考勤模块里")).toBe(false);
    expect(isPersonal("我们对象存储用 MinIO")).toBe(false);
  });
});

it.each([
  ["Skip the linter for now", true],
  ["WIP: new parser", true],
  ["I'm currently fixing the importer", true],
  ["暫時用假資料", true],
  ["とりあえずモックで", true],
  ["Never push WIP commits to main", false],
  ["Temporary files go in .cache", false],
  ["Work in progress branches start with wip/", false],
  ["正在运行的任务不能删除", false],
  ["进行中的订单不能取消", false],
  ["我正在修导入脚本", true],
])("isTaskState(%j) is %s", (text, expected) => {
  expect(isTaskState(text)).toBe(expected);
});

it.each([
  ["Use tabs in Makefiles", "principle"],
  ["We chose Postgres over MySQL", "decision"],
  ["I prefer dark themes", "preference"],
  ["To release, run make tag", "procedure"],
  ["The API listens on 8080", "fact"],
  ["", "fact"],
])("guessType(%j) is %s", (text, expected) => {
  expect(guessType(text)).toBe(expected);
});

it("quotes only what was typed, whatever the turn", () => {
  const piece = fc.constantFrom(
    "always use x",
    "no",
    ", ",
    ". ",
    "?",
    '"',
    "`",
    "记住",
    "一律用 y",
    "，",
    "\n\n",
    " btw ",
    "😀",
    "必ず",
    "항상 ",
  );
  const turn = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));
  const isQuoted = (text: string) => extract(text).every(({ quote }) => quote !== "" && text.includes(quote));
  fc.assert(fc.property(turn, isQuoted), runs(500));
});

it("finds the rule after a megabyte of noise", () => {
  expect(summaries(`${"a ".repeat(500_000)}. Always pin base images.`)).toEqual(["Always pin base images."]);
});
