import { didYouMean, MemrepoError } from "../../text/errors.js";
import { oneLine } from "../../text/lines.js";
import { isYamlMap, type YamlMap, type YamlValue } from "../yaml/simple.js";
import { listOf, type Memory, textOf } from "./memory.js";

export const ENTITY = "entity";

export type Relation = { type: string; to: string; since?: string | undefined; until?: string | undefined };

/** What a header adds to the graph. Empty fields are left out. */
export type Details = {
  category?: string | undefined;
  aliases?: string[] | undefined;
  attributes?: Record<string, string> | undefined;
  relations?: Relation[] | undefined;
};

export function readDetails(fields: YamlMap): Details {
  const attributes = Object.entries(isYamlMap(fields.attributes) ? fields.attributes : {});
  return tidyDetails({
    category: textOf(fields.category),
    aliases: listOf(fields.aliases),
    attributes: Object.fromEntries(attributes.map(([key, value]) => [key, flatten(value)])),
    relations: [fields.relations ?? []].flat().flatMap(readRelation),
  });
}

export function tidyDetails({ category, aliases = [], attributes = {}, relations = [] }: Details): Details {
  return {
    ...(category && { category }),
    ...(aliases.length > 0 && { aliases }),
    ...(Object.keys(attributes).length > 0 && { attributes }),
    ...(relations.length > 0 && { relations }),
  };
}

export function readRelation(entry: YamlValue): Relation[] {
  if (!isYamlMap(entry) || textOf(entry.to) === "") return [];
  const [since, until] = [textOf(entry.since) || undefined, textOf(entry.until) || undefined];
  return [{ type: textOf(entry.type) || "related_to", to: textOf(entry.to).normalize("NFC"), since, until }];
}

function flatten(value: YamlValue | undefined): string {
  if (Array.isArray(value)) return value.map(flatten).join(", ");
  return isYamlMap(value) ? JSON.stringify(value) : textOf(value);
}

export function describeAttributes(attributes: Details["attributes"] = {}): string {
  return Object.entries(attributes)
    .map(([key, value]) => `${key}: ${value}`)
    .join("; ");
}

/** An entity's name is its title. */
export function namesOf({ type, title, fields }: Memory): string[] {
  return type === ENTITY ? [title, ...listOf(fields.aliases)] : [];
}

export function entitiesNamed(memories: readonly Memory[], name: string): Memory[] {
  const key = nameKey(name);
  return memories.filter((memory) => namesOf(memory).some((known) => nameKey(known) === key));
}

/** The entity that has this name or alias now. A former name leads to the entity that took its place. */
export function findEntity(
  memories: readonly Memory[],
  name: string,
  statusOf: (memory: Memory) => string,
): Memory | undefined {
  const named = new Set(entitiesNamed(memories, name));
  const isActive = (memory: Memory): boolean => statusOf(memory) === "active";
  if (![...named].some(isActive)) {
    for (const { id } of named) {
      for (const newer of memories) if (newer.type === ENTITY && newer.supersedes.includes(id)) named.add(newer);
    }
  }
  const [match, ...others] = [...named].filter(isActive);
  const twins = others.filter(({ origin }) => origin === match?.origin);
  if (match && twins.length > 0) throw ambiguousName(name, [match, ...twins]);
  return match ?? [...named].at(-1);
}

export function ambiguousName(name: string, matches: ReadonlyArray<{ id: string }>): MemrepoError {
  const ids = matches.map(({ id }) => id).join(" and ");
  return new MemrepoError("ambiguous-name", `"${name}" is the name of ${ids}. Give one of these ids.`);
}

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
