import MiniSearch from "minisearch";
import { tokenize } from "../../../language/tokenize/index.js";
import { FIELDS } from "../search-index.js";

/**
 * MiniSearch, indexing into tables that only grow. Its own radix tree and maps serve prefix search and removal, which
 * a segment does not need, and take three times as long to fill. This leans on its internals, so its version is pinned.
 */
export class PostingsEngine extends MiniSearch {
  readonly #terms = new Map<string, TermPostings>();

  constructor() {
    super({ fields: [...FIELDS], tokenize: (text) => tokenize(text), processTerm: (term) => term });
    const fetch = (term: string): TermPostings => {
      const known = this.#terms.get(term);
      if (known) return known;
      const postings = new TermPostings();
      this.#terms.set(term, postings);
      return postings;
    };
    Object.assign(this, { _index: { fetch } });
  }

  fieldLengths(): number[][] {
    return [...this._fieldLength.values()];
  }

  /** Each term with its postings, packed as `Segment.postings` gives them. */
  *postings(): Generator<[string, number[]]> {
    for (const [term, { fields }] of this.#terms) {
      let packed: number[] = [];
      for (let field = 0; field < FIELDS.length; field++) {
        const pairs = fields[field]?.pairs;
        packed.push((pairs?.length ?? 0) / 2);
        if (pairs) packed = packed.concat(pairs);
      }
      yield [term, packed];
    }
  }
}

class TermPostings {
  readonly fields = new Array<Frequencies | undefined>(FIELDS.length);

  get(field: number): Frequencies {
    this.fields[field] ??= new Frequencies();
    return this.fields[field];
  }
}

/** A map from document to frequency, for documents that arrive in order. */
class Frequencies {
  readonly pairs: number[] = [];

  get(document: number): number {
    const { length } = this.pairs;
    return length > 0 && this.pairs[length - 2] === document ? (this.pairs[length - 1] as number) : 0;
  }

  set(document: number, frequency: number): void {
    if (frequency === 1) this.pairs.push(document, 1);
    else this.pairs[this.pairs.length - 1] = frequency;
  }
}
