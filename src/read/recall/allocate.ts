import { splitSentences } from "../../text/sentences.js";
import { countTokens } from "../../text/tokens.js";
import type { Item } from "../load/item.js";

export interface Offer extends Item {
  /** The summary of a memory. Its text is never thinned out: a lost heading or step would change what the rest means. */
  statement?: string;
}

/** One layer's offer, best first. */
export interface LayerOffer {
  items: Offer[];
  /** Its part of the budget, before what earlier layers leave. */
  share: number;
  /** Its items list what other layers also offer, so a line counts as said only if it is sure to be shown. */
  isDigests?: boolean;
}

const BRIEF_LINES = 3;

/**
 * Orders items for the budget. Each layer takes its share and what earlier ones left; then comes whatever did not
 * fit, in case there is still room. A statement is told by the first item that has it, and by no other.
 */
export function allocate(sources: readonly LayerOffer[], budget: number): { items: Item[]; repeats: Item[] } {
  const said = new SeenStatements();
  const [first, later, last, repeats]: [Item[], Item[], Item[], Item[]] = [[], [], [], []];
  const total = sources.reduce((sum, { share }) => sum + share, 0);
  let room = 0;
  for (const { items, share, isDigests } of sources) {
    room += (budget * share) / total;
    for (const offered of items) {
      const item = isDigests ? thinDigest(offered, said) : thin(offered, said);
      // Unless it is its layer's only item, a full form may take only half of the room.
      const fits = (text: string, isBrief: number): boolean =>
        countTokens(text) <= (isBrief || items.length === 1 ? room : room / 2);
      const form = item && [item.full, item.brief].find(fits);
      if (item === undefined) repeats.push(offered);
      else if (form === undefined) (isDigests ? last : later).push(offered);
      else {
        room -= countTokens(form);
        const full = isDigests ? form : item.full;
        first.push({ ...item, full, brief: form });
        said.add(full);
      }
    }
  }
  for (const offered of [...later, ...last]) {
    const item = last.includes(offered) ? thinDigest(offered, said) : thin(offered, said);
    if (item) said.add(item.full);
    (item ? first : repeats).push(item ?? offered);
  }
  return { items: first, repeats };
}

/** Undefined when the item is one line that has been said. */
function thin(item: Offer, said: SeenStatements): Item | undefined {
  const isSaid = item.statement === undefined ? said.hasLine(item.full) : said.hasStatement(item.statement);
  return isSaid && !item.full.includes("\n") ? undefined : item;
}

/** A digest's heading alone tells nothing, so in brief it keeps the lines that were asked for, or else its first few. */
function thinDigest(item: Item, said: SeenStatements): Item | undefined {
  const [lead = "", ...rest] = item.full.split("\n");
  const fresh = rest.filter((line) => !isListed(line) || !said.hasLine(line));
  const listed = fresh.filter(isListed);
  if (listed.length === 0 && rest.some(isListed)) return undefined;
  const asked = listed.filter((line) => item.brief.includes(line));
  const kept = asked.length > 0 ? asked : listed.slice(0, BRIEF_LINES);
  const full = [lead, ...fresh].join("\n");
  if (kept.length === listed.length) return { ...item, full, brief: [lead, ...kept].join("\n") };
  return { ...item, full, brief: [lead, ...kept, `  (${listed.length - kept.length} more in ${item.id})`].join("\n") };
}

function isListed(line: string): boolean {
  return line.startsWith("  - ");
}

/** A statement shorter than this recurs by chance. */
const SHORTEST_STATEMENT = 12;
/** What stands before and after a line's statement. Each reference can match in one way only, or many would take hours. */
const MARKER = /^\s*(?:[-*] )?(?:\([^()]*\) )?/;
const REFERENCES = /(?: ?(?:\[\[[^[\]]*\]\]|\([^()#-]*[-#][^()]*\))){1,50}$/;
/** Such as "Decided: " or "user: ". */
const LABEL = /^[^:：]{1,40}(?:: |：)/;
/** What does not change a statement. A mark that is part of a number or a name stays. */
const MARKS = /[\s\\`*"'“”‘’「」、，]+|[,;](?!\d)|[.!?:。！？]+$/g;

/**
 * The statements that an answer holds so far. Only whole sentences count, since a part of one can mean anything:
 * "deploy on Fridays" is in "never deploy on Fridays", and "the limit is 50" in "the limit is 500".
 */
export class SeenStatements {
  readonly #lines: string[] = [];

  add(text: string): void {
    this.#lines.push(...text.split("\n").map((line) => toSentences(withoutFraming(line))));
  }

  hasStatement(statement: string): boolean {
    const sentences = toSentences(statement);
    // A CJK character counts twice, as it says about as much as two letters.
    const length = sentences.trim().replace(/[\u3040-\ud7af]/g, "$&$&").length;
    return length >= SHORTEST_STATEMENT && this.#lines.some((line) => line.includes(sentences));
  }

  hasLine(line: string): boolean {
    return this.hasStatement(withoutFraming(line).replace(LABEL, ""));
  }
}

function withoutFraming(line: string): string {
  return line.replace(MARKER, "").trimEnd().replace(REFERENCES, "");
}

/** Puts each sentence between line breaks, so that only whole sentences can match. */
function toSentences(text: string): string {
  const sentences = splitSentences(text.replace(/: |：| → /g, "\n"));
  return `\n${sentences.map((sentence) => sentence.toLowerCase().replace(MARKS, "")).join("\n")}\n`;
}
