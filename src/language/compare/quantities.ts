import { makeToken, splitList, type Token } from "./vocabulary.js";

/** Each unit's kind, and its size in the smallest unit that it converts to exactly. */
const UNITS: Record<string, { kind: string; base: string; size: number }> = {
  millisecond: { kind: "duration", base: "ms", size: 1 },
  second: { kind: "duration", base: "ms", size: 1000 },
  minute: { kind: "duration", base: "ms", size: 60_000 },
  hour: { kind: "duration", base: "ms", size: 3_600_000 },
  day: { kind: "duration", base: "ms", size: 86_400_000 },
  week: { kind: "duration", base: "ms", size: 604_800_000 },
  month: { kind: "duration", base: "month", size: 1 },
  year: { kind: "duration", base: "month", size: 12 },
  kb: { kind: "size", base: "kb", size: 1 },
  mb: { kind: "size", base: "mb", size: 1 },
  gb: { kind: "size", base: "gb", size: 1 },
  percent: { kind: "percent", base: "%", size: 1 },
  oclock: { kind: "clock", base: "", size: 1 },
  am: { kind: "clock", base: "am", size: 1 },
  pm: { kind: "clock", base: "pm", size: 1 },
};

export const NUMERIC_KINDS = new Set(["number", ...Object.values(UNITS).map((unit) => unit.kind)]);

const TIME = /^([01]?\d|2[0-3])(:[0-5]\d)?$/;

/** One spelling for "2pm" and "14:00". */
function toDayTime([, hour, minutes = ":00"]: RegExpExecArray, unitName: string | undefined): string {
  const hours =
    unitName === "am" || unitName === "pm" ? (Number(hour) % 12) + (unitName === "pm" ? 12 : 0) : Number(hour);
  return `${hours}${minutes === ":00" ? "" : minutes}`;
}

/** The digits stay text unless a unit converts them, because version 3.10 is not version 3.1. */
export function makeQuantity(digits: string, unitName: string | undefined, text: string): Token {
  const unit = unitName === undefined ? undefined : UNITS[unitName];
  const time = unit?.kind === "clock" || (!unit && digits.includes(":")) ? TIME.exec(digits) : null;
  if (time) return makeToken("term", `clock:${toDayTime(time, unitName)}`, text, "clock");
  if (!unit) return makeToken("term", `number:${digits}`, text, "number");
  const amount = Number(digits) * unit.size;
  const value = Number.isSafeInteger(amount) ? `${amount}${unit.base}` : `${digits}${unitName}`;
  return makeToken("term", `${unit.kind}:${value}`, text, unit.kind);
}

const SMALL = `zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen,
  fifteen, sixteen, seventeen, eighteen, nineteen`;
const TENS = "twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety";
const NUMBER_WORDS = new Map([
  ...splitList(SMALL).map((word, index) => [word, index] as const),
  ...splitList(TENS).map((word, index) => [word, (index + 2) * 10] as const),
]);
const MULTIPLIERS = new Map(Object.entries({ hundred: 100, thousand: 1000, k: 1000, million: 1_000_000 }));
const DIGITS = /^-?\d[\d.,:]*$/;

export function startsNumber(word: string): boolean {
  return NUMBER_WORDS.has(word) || DIGITS.test(word);
}

/** Reads "42", "1,000", "forty two" or "5 k", given the word that `startsNumber` and the word after it. */
export function readEnglishNumber(word: string, next: string): { digits: string; length: number } {
  const spelled = NUMBER_WORDS.get(word);
  const digits = spelled === undefined ? word.replaceAll(",", "") : String(spelled);
  const ones = NUMBER_WORDS.get(next) ?? 10;
  if (spelled !== undefined && spelled >= 20 && ones < 10) return { digits: String(spelled + ones), length: 2 };
  const product = Number(digits) * (MULTIPLIERS.get(next) ?? Number.NaN);
  return Number.isSafeInteger(product) ? { digits: String(product), length: 2 } : { digits, length: 1 };
}

const HAN_DIGITS = "零一二三四五六七八九";
const HAN_POWERS: Record<string, number> = { 十: 10, 百: 100, 千: 1000 };
export const HAN_NUMBER = /[零〇一二两三四五六七八九十百千][零〇一二两三四五六七八九十百千万]{0,11}/y;

export function readHanNumber(numeral: string): string {
  let total = 0;
  let pending = 0;
  for (const character of numeral.replaceAll("两", "二").replaceAll("〇", "零")) {
    const power = HAN_POWERS[character];
    if (character === "万") total = (total + pending) * 10_000;
    else if (power) total += (pending || 1) * power;
    pending = power || character === "万" ? 0 : pending * 10 + HAN_DIGITS.indexOf(character);
  }
  return String(total + pending);
}

/** Native Korean numerals. They are also ordinary words, so they count only before a unit. */
export const KOREAN_NUMBERS = new Map(
  splitList("한, 두, 세, 네, 다섯, 여섯, 일곱, 여덟, 아홉, 열").map((word, index) => [word, String(index + 1)]),
);
