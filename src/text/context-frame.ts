// Hosts write injected context into their transcripts. These lines let capture leave ours out again.
// They are not XML, because Gemini CLI escapes angle brackets.
export const CONTEXT_BEGIN = "[memrepo:begin]";
export const CONTEXT_END = "[memrepo:end]";

/** Text that quotes our frame must not end it early. */
export function defuse(text: string): string {
  return text.replaceAll(CONTEXT_BEGIN, "[memrepo begin]").replaceAll(CONTEXT_END, "[memrepo end]");
}
