import { oneLine } from "../text/lines.js";
import { didYouMean } from "../text/suggest.js";

/** The nouns that say what a name stands for, as in "the ledger service". */
const KIND_NOUNS: Record<string, string> = {
  service: "service microservice 服务 服務 サービス 서비스",
  package: "package library 软件包 套件 パッケージ ライブラリ 패키지 라이브러리",
  module: "module 模块 模組 モジュール 모듈",
  database: "database 数据库 資料庫 データベース 데이터베이스",
  team: "team 团队 團隊 チーム 팀",
  region: "region 区域 區域 リージョン 리전",
  environment: "environment 环境 環境 환경",
  cluster: "cluster 集群 叢集 クラスター クラスタ 클러스터",
  room: "room 机房 機房",
};
const KINDS = new Map(
  Object.entries(KIND_NOUNS).flatMap(([kind, nouns]) => nouns.split(" ").map((noun) => [noun, kind] as const)),
);
const KIND_SUFFIX = new RegExp(`^(.+?)(?: |(?=[^ -~]))(${[...KINDS.keys()].join("|")})$`, "i");
const MOST_NEAR = 5;

export interface Name {
  name: string;
  /** From the noun that followed it. */
  kind: string | undefined;
}

/** Takes the article and the noun off "the ledger service". */
export function splitName(phrase: string): Name {
  const text = oneLine(phrase.normalize("NFKC").replaceAll("`", "")).replace(/^(?:the|our) /i, "");
  const [, name = text, noun = ""] = KIND_SUFFIX.exec(text) ?? [];
  return { name, kind: KINDS.get(noun.toLowerCase()) };
}

/** Equal for the ways of writing one name: "Billing API", "billing-api" and "the billing_api service". */
export function nameKey(phrase: string): string {
  const { name, kind } = splitName(phrase);
  // A team is often called after what it owns.
  return (kind === "team" ? `${name} team` : name).toLowerCase().replace(/[ _-]+/g, "-");
}

/** Tests whether a text in NFKC has one of the names as a whole: "ledger" is not in "ledger-ui". */
export function nameFinder(
  names: readonly string[],
  { matchCase = false }: { matchCase?: boolean } = {},
): (text: string) => boolean {
  const spellings = names
    .map((name) => {
      const bare = splitName(name);
      return bare.kind === "team" ? name.normalize("NFKC") : bare.name;
    })
    .filter((name) => name.length > 1)
    .map((name) => {
      const letters = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[ _-]+/g, "`?[ _-]");
      return `${/^\w/.test(name) ? "(?<![\\w/@.-])" : ""}${letters}${/\w$/.test(name) ? "(?![./-]?\\w)" : ""}`;
    });
  const pattern = new RegExp(spellings.join("|") || "(?!)", matchCase ? "" : "i");
  return (text: string): boolean => pattern.test(text);
}

/** A sentence that offers the names closest to a mistyped one, or nothing. */
export function suggestNames(typed: string, names: Iterable<string>): string {
  return didYouMean(typed, names, { most: MOST_NEAR, keyOf: nameKey });
}
