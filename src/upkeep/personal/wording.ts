import { mainLanguageOf } from "../../text/language.js";
import type { Kind, Signal } from "./signal.js";

export type Page = "raw_signals" | "growth_log" | "weekly" | "monthly" | Kind;

/** Every word that the personal track writes, in one language. */
export interface Wording {
  /** In English, for a model. */
  language: string;
  kinds: Record<Kind, string>;
  titles: Record<Page, string>;
  /** Stands in the comment that opens a page's generated part. */
  keepOut: string;
  week(monday: string): string;
  labels: Record<"new" | "again" | "settled" | "changed" | "quiet", string>;
  seen(times: number, first: string, last: string): string;
  more(amount: number): string;
}

const ENGLISH: Wording = {
  language: "English",
  kinds: { preference: "preference", growth: "growth", life: "life" },
  titles: {
    raw_signals: "Raw signals",
    growth_log: "Growth log",
    weekly: "Weekly reviews",
    monthly: "Monthly reviews",
    preference: "Stable preferences",
    growth: "What you keep learning",
    life: "What keeps coming up",
  },
  keepOut: "This part is rewritten. Put your own notes above or below it.",
  week: (monday) => `Week of ${monday}`,
  labels: {
    new: "New",
    again: "Again",
    settled: "Became a pattern",
    changed: "Changed",
    quiet: "Not heard this month",
  },
  seen: (times, first, last) => `${times} times, ${first} to ${last}`,
  more: (amount) => `${amount} more in the raw signals`,
};

const CHINESE: Wording = {
  language: "Chinese",
  kinds: { preference: "偏好", growth: "成长", life: "生活" },
  titles: {
    raw_signals: "原始信号",
    growth_log: "成长记录",
    weekly: "每周回顾",
    monthly: "每月回顾",
    preference: "稳定的偏好",
    growth: "持续在学的事",
    life: "反复提到的事",
  },
  keepOut: "这一部分会被重写，自己的笔记请写在它的上方或下方。",
  week: (monday) => `${monday} 起的一周`,
  labels: { new: "首次提到", again: "再次提到", settled: "形成规律", changed: "有了变化", quiet: "本月未提到" },
  seen: (times, first, last) => `${first} 至 ${last}，共 ${times} 次`,
  more: (amount) => `另有 ${amount} 条，见原始信号`,
};

const JAPANESE: Wording = {
  language: "Japanese",
  kinds: { preference: "好み", growth: "成長", life: "暮らし" },
  titles: {
    raw_signals: "日々のシグナル",
    growth_log: "成長の記録",
    weekly: "週ごとの振り返り",
    monthly: "月ごとの振り返り",
    preference: "定着した好み",
    growth: "学び続けていること",
    life: "繰り返し話題になること",
  },
  keepOut: "この部分は書き換えられます。自分のメモはこの上か下に書いてください。",
  week: (monday) => `${monday} の週`,
  labels: { new: "初めて", again: "再び", settled: "定着", changed: "変化", quiet: "今月は言及なし" },
  seen: (times, first, last) => `${first}〜${last}、${times} 回`,
  more: (amount) => `ほか ${amount} 件は日々のシグナルを参照`,
};

const KOREAN: Wording = {
  language: "Korean",
  kinds: { preference: "선호", growth: "성장", life: "생활" },
  titles: {
    raw_signals: "원시 신호",
    growth_log: "성장 기록",
    weekly: "주간 회고",
    monthly: "월간 회고",
    preference: "자리 잡은 선호",
    growth: "꾸준히 배우는 것",
    life: "자주 나오는 이야기",
  },
  keepOut: "이 부분은 다시 작성됩니다. 직접 쓰는 메모는 이 위나 아래에 적어 주세요.",
  week: (monday) => `${monday} 주간`,
  labels: { new: "처음", again: "다시", settled: "패턴이 됨", changed: "바뀜", quiet: "이번 달 언급 없음" },
  seen: (times, first, last) => `${first}~${last}, ${times}회`,
  more: (amount) => `나머지 ${amount}건은 원시 신호 참고`,
};

export const WORDINGS = [ENGLISH, CHINESE, JAPANESE, KOREAN];

/** The language of most signals. */
export function chooseWording(signals: readonly Signal[]): Wording {
  const language = mainLanguageOf(signals.map(({ text }) => text));
  return { english: ENGLISH, chinese: CHINESE, japanese: JAPANESE, korean: KOREAN }[language];
}
