import { mainLanguageOf } from "../../text/language.js";

export interface Wording {
  /** The summaries of scenarios. */
  area(folder: string): string;
  subject(name: string): string;
  preferences: string;
  /** A crystal's title and summary. */
  day(day: string): string;
  span(first: string, last: string): string;
  happened(span: string, topics: readonly string[]): string;
  /** The labels of a crystal's lines. */
  labels: Record<"changed" | "decided" | "learned" | "heard", string>;
  before(older: string): string;
  more(amount: number): string;
}

const ENGLISH: Wording = {
  area: (folder) => `What to know when working in ${folder}.`,
  subject: (name) => `What to know about ${name}.`,
  preferences: "How the team likes to work.",
  day: (day) => `Work of ${day}`,
  span: (first, last) => `Work from ${first} to ${last}`,
  happened: (span, topics) => (topics.length > 0 ? `${span}, on ${topics.join(", ")}.` : `${span}.`),
  labels: { changed: "Changed: ", decided: "Decided: ", learned: "Learned: ", heard: "Heard once: " },
  before: (older) => ` (Before: ${older})`,
  more: (amount) => `${amount} more: "memrepo log" lists them.`,
};

const CHINESE: Wording = {
  area: (folder) => `在 ${folder} 中工作时须知。`,
  subject: (name) => `关于“${name}”须知。`,
  preferences: "团队偏好的工作方式。",
  day: (day) => `${day} 的工作`,
  span: (first, last) => `${first} 至 ${last} 的工作`,
  happened: (span, topics) => (topics.length > 0 ? `${span}，涉及 ${topics.join("、")}。` : `${span}。`),
  labels: { changed: "变更：", decided: "决定：", learned: "经验：", heard: "仅提过一次：" },
  before: (older) => `（原为：${older}）`,
  more: (amount) => `另有 ${amount} 条，见 memrepo log。`,
};

const JAPANESE: Wording = {
  area: (folder) => `${folder} で作業するときに知っておくこと。`,
  subject: (name) => `「${name}」について知っておくこと。`,
  preferences: "チームが好む進め方。",
  day: (day) => `${day} の作業`,
  span: (first, last) => `${first} から ${last} までの作業`,
  happened: (span, topics) => (topics.length > 0 ? `${span}（${topics.join("、")}）。` : `${span}。`),
  labels: { changed: "変更：", decided: "決定：", learned: "学び：", heard: "一度だけ出た話：" },
  before: (older) => `（以前：${older}）`,
  more: (amount) => `ほか ${amount} 件は memrepo log で確認できます。`,
};

const KOREAN: Wording = {
  area: (folder) => `${folder}에서 작업할 때 알아 둘 것.`,
  subject: (name) => `${name}에 대해 알아 둘 것.`,
  preferences: "팀이 선호하는 작업 방식.",
  day: (day) => `${day}의 작업`,
  span: (first, last) => `${first}부터 ${last}까지의 작업`,
  happened: (span, topics) => (topics.length > 0 ? `${span}: ${topics.join(", ")}.` : `${span}.`),
  labels: { changed: "변경: ", decided: "결정: ", learned: "배운 점: ", heard: "한 번 언급됨: " },
  before: (older) => ` (이전: ${older})`,
  more: (amount) => `나머지 ${amount}건은 memrepo log에서 볼 수 있습니다.`,
};

/** The wording in the language that most of these statements are in. */
export function wordingFor(statements: readonly string[]): Wording {
  return { english: ENGLISH, chinese: CHINESE, japanese: JAPANESE, korean: KOREAN }[mainLanguageOf(statements)];
}
