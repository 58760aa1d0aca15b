import { isFiller } from "../../language/statements/filler.js";

/** A statement shorter than this recurs by chance. */
const SHORTEST_STATEMENT = 12;
/** What stands before and after a line's statement. Each reference can match in one way only, or many would take hours. */
const MARKER = /^\s*(?:[-*] )?(?:\([^()]*\) )?/;
const REFERENCES = /(?: ?(?:\[\[[^[\]]*\]\]|\([^()#-]*[-#][^()]*\))){1,50}$/;
/** Such as "Decided: " or "user: ". */
const LABEL = /^[^:：]{1,40}(?:: |：)/;
const SENTENCE_BREAK = /[.!?:](?:\s|$)|[。！？：]| → /;
/** What does not change a statement. A mark that is part of a number or a name stays. */
const MARKS = /[\s\\`*"'“”‘’「」、，]+|[,;](?!\d)/g;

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

/** Each between line breaks. */
function toSentences(text: string): string {
  const sentences = text
    .split(SENTENCE_BREAK)
    .filter((sentence) => /\d/.test(sentence) || !isFiller(sentence))
    .map((sentence) => sentence.toLowerCase().replace(MARKS, ""));
  return `\n${sentences.join("\n")}\n`;
}
