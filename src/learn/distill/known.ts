import { findNearest } from "../../search/search.js";
import { tokenize } from "../../search/tokenize.js";
import { readInstructions } from "../../store/instructions/files.js";
import { reachOf } from "../../store/instructions/reach.js";
import { statementsOf } from "../../store/instructions/sections.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import { ENTITY } from "../../store/memory/entity.js";
import { activeMemories, textOf } from "../../store/memory/memory.js";
import { readMemories } from "../../store/memory/read.js";
import { isForTeam } from "../../store/private/candidate.js";
import { Inbox } from "../../store/private/inbox.js";
import { isPersonaEntry } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { openView, trustedCommit } from "../../store/view.js";
import { oneLine, shorten } from "../../text/lines.js";
import { asList } from "../../text/list.js";

const NEAREST_MEMORIES = 15;
const RULE_LENGTH = 160;
const RULES_LEAD = `# Known from the instruction files

Agents are told these already. Where a lesson differs from one, name that line in "why", never in "supersedes".`;

/** What the answer need not propose again, and the names that it can refer to, in at most `bytes`. */
export async function describeKnown(root: Root, userWords: string, bytes: number): Promise<string> {
  // An agent reads this, so it holds only what `trust` allows.
  const view = await openView(root);
  const memories = activeMemories(readMemories(root, DURABLE_LAYERS, view.overrides).memories);
  const pending = new Inbox(root).pending().filter(({ revision }) => !revision);
  // What the rules took is left out, so that the answer words it better.
  const waiting = pending.filter((candidate) => isForTeam(candidate) && !candidate.isByRules);
  const near = await findNearest(root, userWords, NEAREST_MEMORIES);
  const stored = memories.filter(
    ({ id, layer, type }) => layer === "core" || type === ENTITY || near.some((hit) => hit.id === id),
  );
  const name = ({ type, title }: { type: string; title: string }): string =>
    type === ENTITY ? ` (entity "${title}")` : "";
  const lessons = [
    ...near
      .filter(({ id }) => !stored.some((memory) => memory.id === id))
      .map(({ id, summary }) => `${id}: ${summary}`),
    ...stored.map((memory) => `${memory.id}${name(memory)}: ${memory.summary}`),
    ...waiting.map(({ id, draft }) => `${id}${name(draft)} (waiting for review): ${draft.summary}`),
  ];
  const persona = readMemories(root, ["personal"]).memories.filter(isPersonaEntry);
  const keys = asList([
    ...persona.map(({ fields }) => textOf(fields.key)),
    ...pending.map(({ draft }) => draft.key ?? ""),
  ]);
  const inUse = keys.length > 0 ? `# Personal keys in use\n\n${shorten(keys.join(", "), bytes / 16)}\n\n` : "";

  const rules = readInstructions(root.project, trustedCommit(view))
    .files.filter(({ path, text }) => reachOf(path, text).when !== "request")
    .flatMap(statementsOf)
    .filter(({ text }) => !/[:：]$/.test(text))
    .map(
      ({ place, leadIn, text }) => `${place}: ${leadIn ? `${shorten(leadIn, 40)} ` : ""}${shorten(text, RULE_LENGTH)}`,
    );
  const known = inUse + listNearest("# Known", asList(lessons), userWords, rules.length > 0 ? bytes / 2 : bytes * 0.8);
  return known + listNearest(RULES_LEAD, rules, userWords, bytes - Buffer.byteLength(known));
}

/** Whole lines, in their order. When not all fit, those nearest to the user's words. */
function listNearest(lead: string, texts: readonly string[], userWords: string, bytes: number): string {
  const items = texts.map((text) => ({ line: `- ${oneLine(text)}\n`, terms: [...new Set(tokenize(text))], score: 0 }));
  const holders = new Map(tokenize(userWords).map((term) => [term, 0]));
  for (const term of items.flatMap(({ terms }) => terms))
    if (holders.has(term)) holders.set(term, (holders.get(term) ?? 0) + 1);
  // A word that few lines hold says most, and a long line holds more words by chance.
  const rarity = (term: string): number => Math.log(1 + items.length / (holders.get(term) ?? Infinity));
  for (const item of items)
    item.score = item.terms.reduce((sum, term) => sum + rarity(term), 0) / Math.sqrt(item.terms.length + 8);

  const rest = (left: number): string => `${left} more are not shown. "memrepo search" finds them.\n`;
  let room = bytes - Buffer.byteLength(`${lead}\n\n${rest(items.length)}\n`);
  const shown = new Set<string>();
  for (const { line } of items.toSorted((first, second) => second.score - first.score)) {
    if (Buffer.byteLength(line) > room) continue;
    room -= Buffer.byteLength(line);
    shown.add(line);
  }
  const lines = items.map(({ line }) => line).filter((line) => shown.has(line));
  if (lines.length === 0) return "";
  return `${lead}\n\n${lines.join("")}${lines.length < items.length ? rest(items.length - lines.length) : ""}\n`;
}
