/** A named part of a file, by offsets into its text. */
export interface Definition {
  name: string;
  start: number;
  /** Just after its last character. */
  end: number;
  /** The type that it names as its own while standing outside it, as a Go method does. */
  receiver?: string;
  /** A field, a local or a bare declaration: meant only when nothing else has the name. */
  isMinor?: boolean;
}

export interface Line {
  text: string;
  start: number;
  indent: number;
}

/** The lines that hold anything. */
export function filledLines(code: string): Line[] {
  return [...code.matchAll(/[^\n]+/g)].flatMap(({ 0: line, index }) => {
    const text = line.trim();
    const margin = line.length - line.trimStart().length;
    return text === ""
      ? []
      : [{ text, start: index + margin, indent: line.slice(0, margin).replaceAll("\t", "        ").length }];
  });
}

export function lineStart(code: string, offset: number): number {
  return offset === 0 ? 0 : code.lastIndexOf("\n", offset - 1) + 1;
}

/** One expression of several alternatives. */
export function anyOf(parts: readonly RegExp[], flags: string): RegExp {
  return new RegExp(parts.map(({ source }) => source).join("|"), flags);
}
