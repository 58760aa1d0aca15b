import { findAlike } from "../../language/compare/index.js";
import { tokenize } from "../../language/tokenize/index.js";
import { isAnchor } from "../../store/anchor.js";
import type { Draft, Intent } from "../../store/draft.js";
import { ENTITY } from "../../store/entity.js";
import type { InstructionFile } from "../../store/instructions/files.js";
import { type Reach, reachOf } from "../../store/instructions/reach.js";
import { type Statement, statementsOf } from "../../store/instructions/sections.js";
import { shorten } from "../../text/lines.js";
import { toPlain } from "../../text/markdown/plain.js";
import { splitSentences } from "../../text/sentences.js";
import type { Verdict } from "./verdict.js";

/** The share of their terms that two similar statements have in common. */
const MUCH_OVERLAP = 0.5;
const FEWEST_SHARED = 2;
const QUOTE_LENGTH = 200;

export interface Rule extends Statement {
  reach: Reach;
  terms: Set<string>;
  /** The whole paragraph, which the rule may be one sentence of. */
  paragraph: string;
}

type Relation = "same" | "differs" | "similar";

/** Each paragraph or list item of the files, and each of its sentences. */
export function rulesOf(files: readonly InstructionFile[]): Rule[] {
  return files.flatMap((file) => {
    const reach = reachOf(file.path, file.text);
    return statementsOf(file).flatMap((statement) =>
      [...new Set([statement.text, ...splitSentences(statement.text)])].map((text) => {
        return { ...statement, text, paragraph: statement.text, reach, terms: new Set(tokenize(text)) };
      }),
    );
  });
}

/** A draft that an instruction file states is a repeat. Any other keeps its verdict, which names the line that it is like. */
export function withInstructions(verdict: Verdict, rules: readonly Rule[], draft: Draft, intent: Intent): Verdict {
  const matches = findRelated(rules, toPlain(draft.summary));
  const held = matches.find(({ rule, relation }) => relation === "same" && holdsFor(rule, draft));
  const match = held ?? matches[0];
  if (match === undefined) return verdict;
  const { place, leadIn, text, paragraph, reach } = match.rule;
  const quote = `"${shorten(`${leadIn ? `${shorten(leadIn, 60)} ` : ""}${text}`, QUOTE_LENGTH)}"`;
  const body = normalise(toPlain(draft.body));
  const hasNews = draft.guard || draft.commands?.length || !normalise(paragraph).includes(body);
  const isPlain = verdict.decision === "add" && !intent.keepBoth && !isAnchor(draft.type) && draft.type !== ENTITY;
  if (held && isPlain && !hasNews)
    return { decision: "revalidate", place, reasons: [`${place} says this already: ${quote}`] };

  const where = { always: "", paths: ` for ${reach.paths.join(", ")}`, request: " in a rule that loads on request" };
  const note = {
    same: `${place} says the same${where[reach.when]}: ${quote}`,
    differs: `It differs from ${place}: ${quote} Agents are told both until one is changed.`,
    similar: `It is similar to ${place}: ${quote} Check that the two agree.`,
  }[match.relation];
  return { ...verdict, place, reasons: [...verdict.reasons, note] };
}

/** Closest first. This is the only place where the wording of a rule is judged. */
function findRelated(rules: readonly Rule[], summary: string): Array<{ rule: Rule; relation: Relation }> {
  const terms = [...new Set(tokenize(summary))];
  const related = rules.flatMap((rule) => {
    const shared = terms.filter((term) => rule.terms.has(term)).length;
    const overlap = (2 * shared) / (terms.length + rule.terms.size);
    if (!(overlap >= MUCH_OVERLAP / 2)) return [];
    const [alike] = findAlike([rule.text], summary);
    const isSame = normalise(rule.text) === normalise(summary) || (alike?.verdict === "same" && !alike.addsDetail);
    const relation: Relation = isSame ? "same" : alike?.verdict === "conflict" ? "differs" : "similar";
    const isClose = isSame || alike || (overlap >= MUCH_OVERLAP && shared >= FEWEST_SHARED);
    return isClose ? { rule, relation, rank: overlap + (relation === "similar" ? 0 : 1) } : [];
  });
  return related.sort((first, second) => second.rank - first.rank);
}

/** Whether the host gives the rule, in those words alone, wherever the draft would be given. */
function holdsFor({ reach: { when, paths, agent }, leadIn }: Rule, draft: Draft): boolean {
  if (leadIn !== undefined || (agent !== undefined && agent !== draft.appliesTo)) return false;
  if (when !== "paths") return when === "always";
  const covers = (path: string): boolean =>
    paths.some((glob) => glob === path || (glob.endsWith("/**") && `${path}/`.startsWith(glob.slice(0, -2))));
  return draft.paths.length > 0 && draft.paths.every(covers) && !paths.some((glob) => glob.startsWith("!"));
}

function normalise(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/^./, (first) => first.toLowerCase())
    .replace(/[`"“”]|[.。!]\s*$/g, "")
    .replace(/\s+/g, " ");
}
