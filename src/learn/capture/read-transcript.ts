import type { Formats, HistoryFormat, RawTurn, Reading, RecordReader } from "../../hosts/transcripts/format.js";
import { stripInjected } from "../../hosts/transcripts/injected.js";
import { type Piece, RecordSplitter } from "../../hosts/transcripts/input.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { inMib, LIMITS } from "../../text/limits.js";

export type PlacedTurn = RawTurn & { line: number };

type Chunks = AsyncIterable<string> & { file?: string | undefined };

/** Enough characters to tell the format by. */
const OPENING_LENGTH = 100;

/** The turns of a transcript in any known format, a chunk's worth at a time, without injected context. */
export async function* readTranscript(chunks: Chunks, formats: Formats, losses: Losses): AsyncGenerator<PlacedTurn[]> {
  const splitter = new RecordSplitter();
  let reader: RecordReader | undefined;

  function readPiece(piece: Piece): PlacedTurn[] {
    if ("problem" in piece) return keepTurns([{ skipped: piece.problem }], piece.line, losses);
    const { record, line, cut } = piece;
    reader ??= formats.records.find((format) => format.recognises(record))?.createReader(chunks.file);
    const turns = keepTurns(reader?.read(record, line) ?? [{ skipped: "in no known format" }], line, losses);
    if (cut && (turns.length > 0 || reader?.held?.lastLine === line))
      losses.note("cut: a value of over a million characters lost its end", line);
    return turns;
  }

  let history: HistoryFormat | undefined;
  let isJson = false;
  let text = "";
  for await (const chunk of chunks) {
    text += chunk;
    if (!isJson) history ??= formats.histories.find(({ opening }) => opening.test(text));
    isJson ||= !history && text.length >= OPENING_LENGTH;
    if (isJson) {
      yield [...splitter.push(text)].flatMap(readPiece);
      text = "";
    } else if (text.length > LIMITS.anyFileBytes) {
      const problem = `${chunks.file ?? "Standard input"} is over ${inMib(LIMITS.anyFileBytes)}`;
      throw new MemrepoError("no-transcript", `${problem}. Split it into files that each keep its first lines.`);
    }
  }
  if (history) yield keepTurns(history.read(toLf(text).split("\n"), chunks.file), 0, losses);
  else {
    const last = [...splitter.push(text), ...splitter.end()].flatMap(readPiece);
    yield [...last, ...keepTurns(reader?.held?.release() ?? [], 0, losses)];
  }
}

function keepTurns(readings: Iterable<Reading>, line: number, losses: Losses): PlacedTurn[] {
  const turns: PlacedTurn[] = [];
  for (const reading of readings) {
    if ("skipped" in reading) {
      losses.skip(reading.skipped, reading.line ?? line);
      continue;
    }
    const text = stripInjected(toLf(reading.text));
    if (text !== "") turns.push({ line, ...reading, text });
  }
  return turns;
}

const LINES_SHOWN = 3;

/** What a capture left out or cut, by reason, so that a million bad lines make one warning. */
export class Losses {
  skipped = 0;
  #tallies = new Map<string, { count: number; lines: number[] }>();

  /** `place` is what the numbers count. */
  constructor(readonly place: string = "line") {}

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
        ? `1 record ${what} (${this.place} ${places})`
        : `${count} records ${what} (${this.place}s ${places})`;
    });
  }
}
