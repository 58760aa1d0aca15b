import type { Item } from "../load/item.js";
import { countTokens } from "../text/tokens.js";

/** One layer's offer, best first. */
export interface Source {
  items: Item[];
  /** Its part of the budget, before what earlier layers leave. */
  share: number;
  /** Its items list what other layers also offer, so a line counts as said only if it is sure to be shown. */
  isDigests?: boolean;
}

/** A statement shorter than this turns up inside others by chance. */
const SHORTEST_STATEMENT = 12;
/** The marker, labels and references around a line's statement. */
const FRAMING =
  /^\s*(?:[-*] )?(?:\([^()]*\) )?(?:[^:：]{1,40}[:：] )?|(?: ?(?:\[\[[^\]]*\]\]|\([^()]*[-#][^()]*\)))+\s*$/g;

/**
 * Orders items for the budget. Each layer takes its share and what earlier ones left; then comes whatever did not
 * fit, in case there is still room. A statement is told by the first item that has it, and by no other.
 */
export function allocate(sources: readonly Source[], budget: number): { items: Item[]; repeats: Item[] } {
  const said = new Said();
  const [first, later, last, repeats]: [Item[], Item[], Item[], Item[]] = [[], [], [], []];
  const total = sources.reduce((sum, { share }) => sum + share, 0);
  let room = 0;
  for (const { items, share, isDigests } of sources) {
    room += (budget * share) / total;
    for (const offered of items) {
      const item = said.without(offered);
      const form =
        item &&
        [item.full, item.brief].find(
          (text, isBrief) => countTokens(text) <= (isBrief || items.length === 1 ? room : room / 2),
        );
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
    const item = said.without(offered);
    if (item) said.add(item.full);
    (item ? first : repeats).push(item ?? offered);
  }
  return { items: first, repeats };
}

class Said {
  readonly #statements: string[] = [];

  add(text: string): void {
    this.#statements.push(
      ...text
        .split("\n")
        .map(statementOf)
        .filter((statement) => statement.length >= SHORTEST_STATEMENT),
    );
  }

  /** The item less the lines that have been said. Undefined when that leaves nothing of it. */
  without(item: Item): Item | undefined {
    const [lead = "", ...rest] = item.full.split("\n");
    const fresh = rest.filter((line) => !this.#has(line));
    if (fresh.every((line) => line.trim() === "") && (this.#has(lead) || (rest.length > 0 && lead.endsWith(":"))))
      return undefined;
    const brief = item.brief.split("\n").filter((line, at) => at === 0 || fresh.includes(line));
    return { ...item, full: [lead, ...fresh].join("\n"), brief: brief.join("\n") };
  }

  #has(line: string): boolean {
    const statement = statementOf(line);
    if (statement.length < SHORTEST_STATEMENT) return false;
    return this.#statements.some(
      (known) => known.includes(statement) || (known.length > 0.7 * statement.length && statement.includes(known)),
    );
  }
}

function statementOf(line: string): string {
  // A CJK character counts twice, as it says about as much as two letters.
  return line
    .replace(FRAMING, "")
    .toLowerCase()
    .replace(/[\s!-/:-@[-`{-~\u2000-\u206f\u3000-\u303f\uff00-\uff0f\uff1a-\uff20]+/g, "")
    .replace(/[\u3040-\ud7af]/g, "$&$&");
}
