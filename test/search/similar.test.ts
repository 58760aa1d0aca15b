import { expect, test } from "vitest";
import { findSimilarPairs, isSameStatement, SimilarIndex } from "../../src/search/similar.js";

test.each([
  ["Use pnpm here.", "use  **pnpm** here"],
  ["Run `make test`!", "Ｒｕｎ _make test_."],
  ["提交前运行 pnpm test。", "提交前运行**pnpm test**"],
  ["커밋 전에 테스트를 실행한다.", "커밋전에 테스트를 실행한다"],
])("%s is the same statement as %s", (first, second) => expect(isSameStatement(first, second)).toBe(true));

test.each([
  ["Never edit gen/*", "Never edit gen/**"],
  ["Ignore *a/b*.ts", "Ignore a/b.ts"],
  ["Wait 1.5 s", "Wait 15 s"],
  ["Run git add .", "Run git add"],
  ["Run `go test ./...`", "Run `go test ./`"],
  ["Run go test ./...", "Run go test ./"],
  ["Run rm -rf / tmp", "Run rm -rf /tmp"],
  ["Keep __init__ empty", "Keep init empty"],
  ["Use npm, not pnpm", "Use pnpm, not npm"],
])("%s is not the same statement as %s", (first, second) => expect(isSameStatement(first, second)).toBe(false));

test.each([
  ["Run the tests before each commit", "Always run the tests before you commit", "Prices are kept in cents"],
  ["提交前必须运行测试", "提交之前要运行测试", "金额以分为单位保存"],
  ["コミット前にテストを実行する", "コミットの前に必ずテストを実行", "金額は整数で保存する"],
  ["커밋 전에 테스트를 실행한다", "커밋하기 전에 항상 테스트를 실행하세요", "금액은 정수로 저장한다"],
])("%s is similar to its rewording and to nothing else", (one, reworded, other) => {
  const known = new SimilarIndex();
  for (const [at, statement] of [other, reworded, one].entries()) known.add(statement, at);
  expect(known.find(one)).toMatchObject([
    { item: 2, isSame: true },
    { item: 1, isSame: false },
  ]);
  expect(findSimilarPairs([one, other, reworded, one])).toMatchObject([
    { first: 0, second: 2, isSame: false },
    { first: 0, second: 3, isSame: true },
  ]);
});
