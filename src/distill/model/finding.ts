import { isAboutPerson } from "../../statements/about-person.js";
import { statesGeneralRule } from "../../statements/general-rule.js";
import { extractStatements, isPersonal } from "../../statements/index.js";
import { countWords } from "../../statements/signals.js";
import type { Statement } from "../../statements/statement.js";
import { AGENTS } from "../../store/layout.js";
import { oneLine } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { tokenize } from "../../text/tokenize.js";
import type { Excerpt } from "./chunks.js";

const SHORTEST_QUOTE = 2;
const SENTENCE_BREAK = /(?<=[\n。！？])|(?<=[.!?])\s/;

/** One candidate of a model's reply. */
export interface Finding
  extends Pick<Statement, "quote" | "why" | "type" | "audience" | "confidence" | "importance" | "tags"> {
  summary: string;
  general_rule: boolean;
  applies_to: string;
}

function strictObject(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

const TEXT = { type: "string" };
const SHARE = { type: "number", minimum: 0, maximum: 1 };

export const REPLY_SCHEMA = strictObject({
  candidates: {
    type: "array",
    items: strictObject({
      quote: TEXT,
      summary: TEXT,
      why: TEXT,
      type: { ...TEXT, enum: ["principle", "preference", "procedure", "decision", "fact", "learning"] },
      audience: { ...TEXT, enum: ["team", "personal"] },
      general_rule: { type: "boolean" },
      applies_to: { ...TEXT, enum: ["all", ...AGENTS] },
      confidence: SHARE,
      importance: SHARE,
      tags: { type: "array", items: TEXT },
    }),
  },
});

/** Models change case, spacing and punctuation when they copy. */
function lettersOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}`]+/gu, "");
}

/** The statement, unless the human never said what the model quotes. */
export function verifyFinding(finding: Finding, chunk: readonly Excerpt[]): Statement | undefined {
  const { quote, summary, why, type, confidence, importance, applies_to } = finding;
  const letters = lettersOf(quote);
  const excerpt = chunk.find(({ words }) => lettersOf(words).includes(letters));
  if (!excerpt || !isBackedBy(summary, quote)) return undefined;
  const isPrivate = finding.audience === "personal" || isAboutPerson(summary) || [why, quote].some(isPersonal);
  return {
    text: summary,
    type,
    audience: isPrivate || isCutFromPersonal(letters, excerpt) ? "personal" : "team",
    isStandingRule: finding.general_rule && statesGeneralRule(quote),
    ...(applies_to !== "all" && { agent: applies_to }),
    confidence,
    importance,
    tags: asList(finding.tags.map(oneLine)),
    why: oneLine(why) || "The user said so",
    turnId: excerpt.turn.id,
    quote,
  };
}

/** A real "ok, go ahead" is no evidence for whatever the assistant had read out. */
function isBackedBy(summary: string, quote: string): boolean {
  const quoted = new Set(tokenize(quote));
  const isLongEnough = countWords(quote) >= SHORTEST_QUOTE || /\p{L}\s+\p{L}/u.test(quote);
  return isLongEnough && tokenize(summary).some((term) => quoted.has(term));
}

/** The quote may leave out the words that make it personal, such as "I prefer". */
function isCutFromPersonal(letters: string, { words, turn }: Excerpt): boolean {
  const personal = [
    ...words.split(SENTENCE_BREAK).filter(isPersonal),
    ...extractStatements([turn]).flatMap(({ audience, quote }) => (audience === "personal" ? quote : [])),
  ];
  return personal.map(lettersOf).some((sentence) => sentence.includes(letters) || letters.includes(sentence));
}
