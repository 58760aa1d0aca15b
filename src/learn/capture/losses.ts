const LINES_SHOWN = 3;

interface Tally {
  count: number;
  lines: number[];
}

/** What a capture left out or cut, by reason, so that a million bad lines make one warning. */
export class Losses {
  skipped = 0;
  #tallies = new Map<string, Tally>();
  readonly #place: string;

  /** `place` is what the numbers count. */
  constructor(place = "line") {
    this.#place = place;
  }

  skip(reason: string, line: number): void {
    this.skipped++;
    this.note(`skipped: ${reason}`, line);
  }

  note(what: string, line: number): void {
    const tally = this.#tallies.get(what) ?? { count: 0, lines: [] };
    this.#tallies.set(what, tally);
    if (tally.count++ < LINES_SHOWN) tally.lines.push(line);
  }

  /** How many records were skipped for this reason, if the first of them came before `line`. */
  countIfBefore(reason: string, line: number): number {
    const { count = 0, lines = [] } = this.#tallies.get(`skipped: ${reason}`) ?? {};
    return lines.some((first) => first < line) ? count : 0;
  }

  describe(): string[] {
    return [...this.#tallies].map(([what, { count, lines }]) => {
      const places = `${lines.join(", ")}${count > lines.length ? ", …" : ""}`;
      return count === 1
        ? `1 record ${what} (${this.#place} ${places})`
        : `${count} records ${what} (${this.#place}s ${places})`;
    });
  }
}
