import { findOwnLines } from "../../statements/own-words.js";
import type { Turn } from "../../store/turn.js";
import { shorten } from "../../text/lines.js";

/** In UTF-8 bytes, which follow tokens across scripts. With the prompt and a reply it suits a window of 4,096 tokens. */
const CHUNK_BYTES = 7000;
const PIECE = /.{1,1500}(?:$|\n)|.{1,1500}(?:[.!?] |[。！？])|.{1,1500}/gsu;
const CONTEXT_LENGTH = 500;

/** Some of a human's own words in one turn, redacted. */
export interface Excerpt {
  turn: Turn;
  words: string;
  /** What the assistant said just before. */
  context: string;
}

/** Divides the human's words into requests. Tool notes, code, logs and pasted documents are not sent. */
export function toChunks(turns: readonly Turn[], redact: (text: string) => string): Excerpt[][] {
  const chunks: Excerpt[][] = [];
  let room = 0;
  for (const excerpt of toExcerpts(turns, redact)) {
    const size = Buffer.byteLength(toPrompt([excerpt]));
    if (size > room) {
      chunks.push([]);
      room = CHUNK_BYTES;
    }
    chunks.at(-1)?.push(excerpt);
    room -= size;
  }
  return chunks;
}

function* toExcerpts(turns: readonly Turn[], redact: (text: string) => string): Generator<Excerpt> {
  let said = "";
  for (const turn of turns) {
    if (turn.role === "assistant") said = turn.text;
    if (turn.role !== "user") continue;
    const lines = findOwnLines(redact(turn.text)).map(({ text }) => text);
    for (const words of lines.join("\n").match(PIECE) ?? []) {
      yield { turn, words, context: shorten(redact(said), CONTEXT_LENGTH) };
      said = "";
    }
  }
}

export function toPrompt(chunk: readonly Excerpt[]): string {
  return chunk.map(({ words, context }) => `${context && `[assistant]\n${context}\n\n`}[human]\n${words}\n\n`).join("");
}
