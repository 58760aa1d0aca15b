import type { HistoryFormat, RawTurn, Reading } from "./format.js";

const START = /^# aider chat started at (\S+ \S+)/;
/** Aider ends its own lines with two spaces, which tells them from headings and quotations in a reply. */
const PROMPT_LINE = /^####(?: (.*))? {2}$/;
const NOTICE_LINE = /^>.* {2}$/;
const NOTED = /^> (Applied edit to|Running) (.+)/;
/** The commands whose argument is a message to the model. */
const CHAT_COMMAND = /^\/(?:ask|code|architect|context)\s+/;
const OTHER_COMMAND = /^(?:\/[\w-]+(?:\s|$)|!|<blank>$)/;
const THINKING = /<(think(?:ing-content-\w+)?)>[\s\S]*?(?:<\/\1>|$)/g;
const EDIT = /^(?:`{3,}.*\n)?(?:\S+\n)?<{5,9} SEARCH\n[\s\S]*?^>{5,9} REPLACE$(?:\n`{3,}$)?/gm;

type Block = RawTurn & { line: number };

/** `.aider.chat.history.md`, as aider/io.py writes it. Each start of aider begins a session. */
export const aider: HistoryFormat = {
  name: "aider",
  opening: /^\s*# aider chat started at /,
  *read(lines: string[]): Generator<Reading> {
    let lastPrompt = "";
    for (const block of splitBlocks(lines)) {
      const text = readWords(block);
      // A chat command is logged as typed, and then its message once more.
      const isEcho = block.role === "user" && CHAT_COMMAND.test(lastPrompt) && lastPrompt.endsWith(text);
      if (text !== "") lastPrompt = block.role === "user" && !isEcho ? block.text.trim() : "";
      if (!isEcho && text !== "") yield { ...block, text };
    }
  },
};

function splitBlocks(lines: string[]): Block[] {
  const blocks: Block[] = [];
  // An editor may have trimmed the lines, and then the first signs must do.
  const isTrimmed = !lines.some((line) => PROMPT_LINE.test(line) || NOTICE_LINE.test(line));
  let timestamp: string | undefined;
  for (const [index, written] of lines.entries()) {
    const line = isTrimmed ? `${written}  ` : written;
    const start = START.exec(line)?.[1];
    timestamp = start ?? timestamp;
    const prompt = PROMPT_LINE.exec(line);
    const role = prompt ? "user" : start || NOTICE_LINE.test(line) ? "tool" : "assistant";
    const text = prompt ? (prompt[1] ?? "") : written;
    const last = blocks.at(-1);
    if (last?.role === role && role !== "tool") last.text += `\n${text}`;
    else blocks.push({ role, text, timestamp, session: `aider-${timestamp?.replace(/\D/g, "-")}`, line: index + 1 });
  }
  return blocks;
}

function readWords({ role, text }: Block): string {
  if (role === "assistant") return text.replace(THINKING, "").replace(EDIT, "").trim();
  if (role === "user") {
    const words = text.trim().replace(CHAT_COMMAND, "");
    return OTHER_COMMAND.test(words) ? "" : words;
  }
  const [, action, argument = ""] = NOTED.exec(text) ?? [];
  return action ? `${action === "Running" ? "Run" : "Edit"}: ${argument.trim()}` : "";
}
