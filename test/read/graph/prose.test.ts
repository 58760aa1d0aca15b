import { expect, test } from "vitest";
import { findNames, findStatements, toProse } from "../../../src/read/graph/found/read-prose.js";

const stated = (text) =>
  findStatements(toProse(text), () => undefined)
    .map(({ from, type, to, hasEnded }) => `${from.name} ${hasEnded ? "ended " : ""}${type} ${to.name}`)
    .join("; ");

test.each([
  ["The checkout service depends on Postgres for its orders.", "checkout depends_on Postgres"],
  ["- `api` uses Redis and `@acme/log`", "api uses Redis; api uses @acme/log"],
  ["FYI, order-api is deployed in eu-west-1.", "order-api located_in eu-west-1"],
  ["order-api no longer calls the tax service", "order-api ended calls tax"],
  ["src/pay/fees.ts is maintained by the payments team.", "payments team owns src/pay/fees.ts"],
  ["Alice Chen owns the tax service.", "Alice Chen owns tax"],
  ["We renamed the billing service to ledger last week.", "billing renamed_to ledger"],
  ["订单服务依赖库存服务和 Redis。", "订单 depends_on 库存; 订单 depends_on Redis"],
  ["order-api 部署在上海机房。", "order-api located_in 上海"],
  ["支付服务由张伟负责。", "张伟 owns 支付"],
  ["订单服务不再依赖 Redis", "订单 ended depends_on Redis"],
  ["我们把计费服务改名为账本服务了。", "计费 renamed_to 账本"],
  ["決済サービスは、Redisに依存しています。", "決済 depends_on Redis"],
  ["注文サービスは東京リージョンで稼働している。", "注文 located_in 東京"],
  ["決済サービスは田中さんが担当しています。", "田中 owns 決済"],
  ["billing-apiをledger-apiにリネームしました。", "billing-api renamed_to ledger-api"],
  ["결제 서비스는 Redis에 의존합니다.", "결제 depends_on Redis"],
  ["주문 서비스는 서울 리전에 배포되어 있다.", "주문 located_in 서울"],
  ["민수 님이 결제 서비스를 담당합니다.", "민수 owns 결제"],
  ["결제 서비스는 정산 서비스로 이름이 바뀌었습니다.", "결제 renamed_to 정산"],
])("%s states a relation", (text, expected) => {
  expect(stated(text)).toBe(expected);
});

test.each([
  "order-api depends on Redis?",
  "If order-api uses Redis, we need a cluster.",
  "order-api does not depend on Redis.",
  "order-api never calls `ledger`.",
  "It depends on Redis.",
  "Speed depends on Redis.",
  "The same service uses Redis.",
  "A third-party service calls order-api.",
  "The cache in order-api uses Redis.",
  "order-api uses exponential backoff.",
  "order-api runs in parallel.",
  "Nobody owns the tax service.",
  "Alice lives in Berlin.",
  "I renamed `getUser` to `findUser`.",
  "```\norder-api uses Redis\n```",
  "> order-api uses Redis",
  "订单服务不依赖 Redis。",
  "如果订单服务依赖 Redis，就要加监控。",
  "这个服务依赖 Redis。",
  "決済サービスはRedisに依存していません。",
  "決済サービスはRedisに依存していますか？",
  "결제 서비스는 Redis에 의존하나요?",
  "다른 서비스는 Redis를 사용합니다.",
])("%s states none", (text) => {
  expect(stated(text)).toBe("");
});

test.each([
  [
    "Ask the ledger service, then edit ./src/a/b.ts with @acme/fmt.",
    "file src/a/b.ts, package @acme/fmt, service ledger",
  ],
  ["库存服务里没有校验，在 gateway 服务加", "service 库存, service gateway"],
  ["まず認証サービスを直す。결제 서비스도.", "service 認証, service 결제"],
  ["the new service, the fastest package, the ci service account, https://x.io/a/b.js, /etc/a/b.json, and/or", ""],
  ["重启服务，已经在上线服务，这个服务，邮件服务器，外部サービス, 모든 서비스", ""],
])("the names in %s", (text, expected) => {
  const names = findNames(toProse(text)).map(({ category, name }) => `${category} ${name}`);
  expect(names.join(", ")).toBe(expected);
});
