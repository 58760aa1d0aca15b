import { toLf } from "../text/encoding.js";
import type { RawTurn, Reading, RecordReader } from "./formats/format.js";
import { FORMATS } from "./formats/index.js";
import { stripInjected } from "./injected.js";
import type { Losses } from "./losses.js";
import { type Piece, RecordSplitter } from "./record-splitter.js";

export type PlacedTurn = RawTurn & { line: number };

/** The turns of a transcript in any known format, a chunk's worth at a time, without injected context. */
export async function* readTranscript(
  chunks: AsyncIterable<string> & { file?: string | undefined },
  losses: Losses,
): AsyncGenerator<PlacedTurn[]> {
  const splitter = new RecordSplitter();
  let reader: RecordReader | undefined;

  function readPiece(piece: Piece): PlacedTurn[] {
    if ("problem" in piece) return keepTurns([{ skipped: piece.problem }], piece.line, losses);
    reader ??= FORMATS.find((format) => format.recognises(piece.record))?.createReader(chunks.file);
    const turns = keepTurns(
      reader?.read(piece.record, piece.line) ?? [{ skipped: "in no known format" }],
      piece.line,
      losses,
    );
    if (piece.cut && (turns.length > 0 || reader?.held?.lastLine === piece.line))
      losses.note("cut: a value of over a million characters lost its end", piece.line);
    return turns;
  }

  for await (const chunk of chunks) yield [...splitter.push(chunk)].flatMap(readPiece);
  yield [...splitter.end()].flatMap(readPiece);
  yield keepTurns(reader?.held?.release() ?? [], 0, losses);
}

function keepTurns(readings: readonly Reading[], line: number, losses: Losses): PlacedTurn[] {
  const turns: PlacedTurn[] = [];
  for (const reading of readings) {
    if ("skipped" in reading) {
      losses.skip(reading.skipped, line);
      continue;
    }
    const text = stripInjected(toLf(reading.text));
    if (text !== "") turns.push({ line, ...reading, text });
  }
  return turns;
}
