import { tokenize } from "../../../language/tokenize/index.js";
import { readInstructions } from "../../../store/instructions/files.js";
import { reachOf } from "../../../store/instructions/reach.js";
import { statementsOf } from "../../../store/instructions/sections.js";
import type { Root } from "../../../store/root.js";
import { openView, trustedCommit } from "../../../store/view.js";
import { shorten } from "../../../text/lines.js";

/** The most that the rules take of a brief. */
export const RULES_BYTES = 4000;
const RULE_LENGTH = 160;
const LEAD = `# Known from the instruction files

Agents are told these already. Where a lesson differs from one, name that line in "why", never in "supersedes".`;

/** The rules of the project's instruction files. When not all fit, those nearest to the user's words. */
export async function describeRules(root: Root, userWords: string, bytes: number): Promise<string> {
  const { files } = readInstructions(root.project, trustedCommit(await openView(root)));
  const rules = files
    .filter(({ path, text }) => reachOf(path, text).when !== "request")
    .flatMap(statementsOf)
    .filter(({ text }) => !/[:：]$/.test(text))
    .map(({ place, leadIn, text }) => ({
      line: `- ${place}: ${leadIn ? `${shorten(leadIn, 40)} ` : ""}${shorten(text, RULE_LENGTH)}\n`,
      terms: new Set(tokenize(text)),
    }));
  const holders = new Map(tokenize(userWords).map((term) => [term, 0]));
  for (const term of rules.flatMap(({ terms }) => [...terms]))
    if (holders.has(term)) holders.set(term, (holders.get(term) ?? 0) + 1);
  // A word that few rules hold says most, and a long rule holds more words by chance.
  const rarity = (term: string): number => Math.log(1 + rules.length / (holders.get(term) ?? Infinity));
  const nearest = rules
    .map((rule) => ({
      rule,
      score: [...rule.terms].reduce((sum, term) => sum + rarity(term), 0) / Math.sqrt(rule.terms.size + 8),
    }))
    .sort((first, second) => second.score - first.score);

  const rest = (left: number): string => `${left} more are not shown. "memrepo search" finds them.\n`;
  let room = bytes - Buffer.byteLength(`${LEAD}\n\n${rest(rules.length)}\n`);
  const shown = new Set<(typeof rules)[number]>();
  for (const { rule } of nearest) {
    room -= Buffer.byteLength(rule.line);
    if (room >= 0) shown.add(rule);
  }
  if (shown.size === 0) return "";
  const lines = rules.filter((rule) => shown.has(rule)).map(({ line }) => line);
  return `${LEAD}\n\n${lines.join("")}${shown.size < rules.length ? rest(rules.length - shown.size) : ""}\n`;
}
