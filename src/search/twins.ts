import { INSTRUCTIONS } from "../store/layout.js";
import type { Ranked } from "./rank.js";
import type { SearchIndex } from "./search-index.js";

/** What a copy of a section shares with it. Import rewrites links, and adds the definitions that they need. */
export function wordingOf({ summary, body }: { summary: string; body: string }): string {
  return (body.trim() || summary).replace(/\]\([^()\s]*\)|^\[[^\n\]]+\]: .*|\s/gm, "");
}

/**
 * Leaves out each section of an instruction file that repeats another hit: a memory that holds its text, or an
 * earlier copy in the same folder, as when CLAUDE.md is a copy of AGENTS.md.
 */
export function withoutTwins(index: SearchIndex, ranked: Ranked[]): Ranked[] {
  if (!ranked.some(({ facts }) => facts.layer === INSTRUCTIONS)) return ranked;
  const memories = ranked.filter(({ facts }) => facts.layer !== INSTRUCTIONS && facts.layer !== "evidence");
  const said = new Set(memories.map(({ document }) => wordingOf(index.text(document))));
  return ranked.filter(({ document, facts }) => {
    if (facts.layer !== INSTRUCTIONS) return true;
    const text = index.text(document);
    const wording = wordingOf(text);
    const copy = `${facts.path.replace(/[^/]*$/, "")}\n${text.title}\n${wording}`;
    return !said.has(wording) && !said.has(copy) && said.add(copy);
  });
}
