import { type Likeness, SimilarIndex } from "../../search/similar.js";
import { tokenize } from "../../search/tokenize.js";
import type { InstructionFile } from "../../store/instructions/files.js";
import { type Reach, reachOf } from "../../store/instructions/reach.js";
import { type Statement, statementsOf } from "../../store/instructions/sections.js";
import type { Draft } from "../../store/memory/draft.js";
import { oneLine } from "../../text/lines.js";
import { toPlain } from "../../text/markdown/parse.js";
import { splitSentences } from "../../text/sentences.js";

/** Lower than for "similar", because text that is not yet parsed still has its markup. */
const WORTH_PARSING = 0.4;
const BLOCK_START = /\n(?:[\s>]*\n|[ \t>]*(?:[-*+] |\d+[.)] |#.*|(?=\|)))/;
const LINK_TARGET = /\]\([^()\s]*\)/g;
const NOT_ASCII = /[^ -~\s]/;

/** A paragraph or list item of an instruction file, or one of its sentences. */
interface Rule extends Statement {
  reach: Reach;
  paragraph: string;
}

/** Finds rules by their words. Parsing is slow, so a file is parsed only once some of its raw text is like a statement. */
export class InstructionRules {
  readonly files: readonly InstructionFile[];
  readonly #unparsed: Map<InstructionFile, string[]>;
  readonly #rules = new SimilarIndex<Rule>();

  constructor(files: readonly InstructionFile[]) {
    this.files = files;
    this.#unparsed = new Map(files.map((file) => [file, `\n${file.text}`.replace(LINK_TARGET, "").split(BLOCK_START)]));
  }

  /** The equal ones first, then the closest. */
  find(markdown: string): Array<Likeness & { item: Rule }> {
    if (this.files.length === 0) return [];
    const statement = toPlain(markdown);
    const mayBeLike = firstSieve(statement);
    const raw = new SimilarIndex<InstructionFile>();
    for (const [file, blocks] of this.#unparsed)
      for (const block of blocks.filter(mayBeLike))
        for (const text of withSentences(oneLine(block))) raw.add(text, file);
    for (const { item: file } of raw.find(statement, WORTH_PARSING)) if (this.#unparsed.delete(file)) this.#parse(file);
    return this.#rules.find(statement);
  }

  #parse(file: InstructionFile): void {
    const reach = reachOf(file.path, file.text);
    for (const statement of statementsOf(file))
      for (const text of withSentences(statement.text))
        this.#rules.add(text, { ...statement, text, paragraph: statement.text, reach });
  }
}

/** Passes a text that may hold a third of a statement's terms, as a similar one does. It spares tokenizing the rest. */
function firstSieve(statement: string): (text: string) => boolean {
  const terms = [...new Set(tokenize(statement))];
  // A stem's last letter may differ from the word's, and any other script may be spelled in another form.
  const starts = terms.filter((term) => !NOT_ASCII.test(term)).map((term) => term.slice(0, -1).slice(0, 5));
  return (text) => {
    const folded = text.normalize("NFKD").toLowerCase();
    const inOtherScript = NOT_ASCII.test(text) ? terms.length - starts.length : 0;
    return starts.filter((start) => folded.includes(start)).length + inOtherScript >= terms.length / 3;
  };
}

/** Whether the host gives the rule, in those words alone, wherever the draft would be given. */
export function holdsFor({ reach: { when, paths, agent }, leadIn }: Rule, draft: Draft): boolean {
  if (leadIn !== undefined || (agent !== undefined && agent !== draft.appliesTo)) return false;
  if (when !== "paths") return when === "always";
  const covers = (path: string): boolean =>
    paths.some((glob) => glob === path || (glob.endsWith("/**") && `${path}/`.startsWith(glob.slice(0, -2))));
  return draft.paths.length > 0 && draft.paths.every(covers) && !paths.some((glob) => glob.startsWith("!"));
}

function withSentences(text: string): Set<string> {
  return new Set([text, ...splitSentences(text)]);
}
