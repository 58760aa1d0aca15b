import { isPersonal } from "../../../language/statements/index.js";
import { ALL_PHRASINGS, CUE, HEDGE, OWNS, RENAMED } from "./phrasings.js";
import { FILE, type FoundName, readName, SCOPED_PACKAGE } from "./read-name.js";

export interface ProseSentence {
  from: FoundName;
  type: string;
  to: FoundName;
  /** It says that the relation no longer holds. */
  hasEnded: boolean;
}

const FENCED_OR_QUOTED = /^ *(`{3,}|~{3,})[\s\S]*?(?:^ *\1|$(?![\s\S]))|^ *>.*/gm;
const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。\n])|(?<=[!?])(?=[^ -~])/;
const CLAUSE_BREAK = /[,;]|: |:(?=[^ -~])| [-–—] /;
const CLAUSE_FRAME = /^(?:[-*+] |\d+\. )?(?:(?:and|but|so|because|now|btw|fyi) )?|[\s.!。]+$|\*\*|\[\[|\]\]/gi;
/** What follows an English name and leaves it the object. */
const TAIL = / (?:for|to|in|on|at|as|via|through|over|with|since|because|so|which|now|today|yesterday|last|\().*/;
const LIST_BREAK = / and |、|和/;
const LONGEST_SENTENCE = 400;

const NOUN_NAMES = [
  /\b(?:[Tt]he|[Oo]ur) `?[A-Za-z][\w-]{1,40}`? (?:service|package|library)\b(?![-']| (?:accounts?|workers?|layer|manager|names?|mesh|level|json|version)\b)/,
  /(?<![\w`-])`?[A-Za-z][\w-]{1,40}`? ?(?:服[务務](?![器端商])|サービス|パッケージ|ライブラリ|서비스|패키지|라이브러리)/,
  // Chinese has no spaces, and 服务 is a verb too, so a particle must show on each side that this is a name.
  /(?<=^|[\s,。;:、在把的和由给])[\u4e00-\u9fff]{2}服[务務](?=[里裡中的是会會只在挂掛有没沒不])/,
  /(?<![\u30a1-\u30fc\u4e00-\u9fff])[\u30a1-\u30fc\u4e00-\u9fff]{2,10}サービス/,
  /(?<![가-힣])[가-힣]{2,4} 서비스/,
];
/** Each kind of name, after a quick test that most texts fail. */
const NAME_FINDERS: ReadonlyArray<[RegExp, RegExp]> = [
  [/\//, new RegExp(String.raw`(?<![\w./:@~-])(?:${SCOPED_PACKAGE}|(?!\.\.)${FILE})(?![\w/]|\.\w)`, "g")],
  [
    /service|package|library|服[务務]|サービス|パッケージ|ライブラリ|서비스|패키지|라이브러리/,
    new RegExp(NOUN_NAMES.map(({ source }) => source).join("|"), "gm"),
  ],
];

/** A text as the finders read it: without code blocks, and without other people's quoted words. */
export function toProse(text: string): string {
  return text.normalize("NFKC").replace(FENCED_OR_QUOTED, "");
}

/** The services, packages and files that a text names. */
export function findNames(prose: string): FoundName[] {
  return NAME_FINDERS.flatMap(([cue, pattern]) => (cue.test(prose) && prose.match(pattern)) || [])
    .flatMap((phrase) => readName(phrase.replace(/^\.\//, "")) ?? [])
    .filter(({ category }) => category !== undefined);
}

/** The relations that a text plainly states. `lookUp` gives the names that are known to be entities. */
export function findStatements(prose: string, lookUp: (phrase: string) => FoundName | undefined): ProseSentence[] {
  if (!CUE.test(prose)) return [];
  return prose.split(SENTENCE_BREAK).flatMap((sentence) => {
    if (sentence.length > LONGEST_SENTENCE || !CUE.test(sentence) || HEDGE.test(sentence)) return [];
    const statements = sentence
      .split(CLAUSE_BREAK)
      .flatMap((clause) => readClause(clause.trim().replace(CLAUSE_FRAME, ""), lookUp));
    return statements.length > 0 && isPersonal(sentence) ? [] : statements;
  });
}

function readClause(clause: string, lookUp: (phrase: string) => FoundName | undefined): ProseSentence[] {
  const read = (phrase: string): FoundName[] => [lookUp(phrase) ?? readName(phrase) ?? []].flat();
  for (const { type, pattern } of ALL_PHRASINGS) {
    const { from: subject, to: objects, ended } = pattern.exec(clause)?.groups ?? {};
    if (subject === undefined || objects === undefined) continue;
    // Only what ends a clause may run on: "the cache in `ledger`" is not a name.
    const trim = (phrase: string): string => (clause.endsWith(phrase) ? phrase.replace(TAIL, "") : phrase).trim();
    const [from] = read(trim(subject));
    const statements = (type === RENAMED ? [trim(objects)] : trim(objects).split(LIST_BREAK))
      .flatMap((phrase) => read(phrase.trim()))
      .flatMap((to) => (from && isCredible(from, type, to) ? { from, type, to, hasEnded: ended !== undefined } : []));
    if (statements.length > 0) return statements.map(withCategories);
  }
  return [];
}

/** A capital at the start of a sentence proves nothing, so a subject needs more, unless it owns something. */
function isCredible(from: FoundName, type: string, to: FoundName): boolean {
  if (type === RENAMED) return from.strength === "sure" || (to.strength === "sure" && to.category !== undefined);
  if (type !== OWNS) return from.strength === "sure" && from.category !== "person" && to.strength !== "plain";
  const isOwner = from.strength !== "plain" || /^[\u4e00-\u9fff가-힣]{2,3}$/.test(from.name);
  // "The ledger service owns `balance`" and "网关负责 `auth`" speak of design, not of who looks after what.
  return isOwner && to.strength === "sure" && ["person", "team", undefined].includes(from.category);
}

function withCategories(statement: ProseSentence): ProseSentence {
  const { from, type, to } = statement;
  if (type === RENAMED) return { ...statement, to: { ...to, category: to.category ?? from.category } };
  const isPerson = type === OWNS && from.strength === "proper" && to.category !== undefined;
  return isPerson ? { ...statement, from: { ...from, category: "person" } } : statement;
}
