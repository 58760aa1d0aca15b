const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|etc|vs|approx)|^ *\d+)[.!?](?=\s)|[。！？](?![。！？])|[!?](?=[\u3000-\ud7af])|\n/gim;
const ENCLOSED = /`[^`\n]*`|"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」|『[^『』\n]*』|\([^()\n]*\)|（[^（）\n]*）/g;

/**
 * The sentences of plain words in any script, trimmed, each with its closing mark. A line break ends one too.
 * None ends inside code, quotes or brackets.
 */
export function splitSentences(text: string): string[] {
  const masked = text.replace(ENCLOSED, (span) => "X".repeat(span.length));
  const starts = [0, ...Array.from(masked.matchAll(SENTENCE_END), ({ index }) => index + 1)];
  return starts.map((start, at) => text.slice(start, starts[at + 1]).trim()).filter(Boolean);
}
