// Counts the personal chat, and the work, that reach session notes.
// Usage: npm run bench:chat -- <folder of LoCoMo conversations, by turn> <labelled turns.jsonl>
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { keepWork } from "../src/language/statements.js";
import { groupBy } from "../src/text/list.js";
import { markdownTable } from "../src/text/markdown/write.js";

interface Row {
  text: string;
  label?: string;
  metadata?: { session: string };
}

function readRows(file: string): Row[] {
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Row);
}

function isNoted(texts: readonly string[]): boolean {
  const work = keepWork(texts.map((text, at) => ({ id: String(at), role: at % 2 === 0 ? "user" : "assistant", text })));
  return work.length > 0;
}

function share(sessions: readonly string[][]): string {
  return `${sessions.filter(isNoted).length} of ${sessions.length}`;
}

const [conversations, labelled] = process.argv.slice(2);
if (!conversations || !labelled) throw new Error("Name the folder of conversations, then the file of labelled turns.");
const chats = readdirSync(conversations)
  .map((name) => readRows(join(conversations, name, "corpus.jsonl")))
  .flatMap((rows) => [...groupBy(rows, ({ metadata }) => metadata?.session).values()])
  .map((rows) => rows.map(({ text }) => text.replace(/^\w+: /, "")));
const byLabel = [...groupBy(readRows(labelled), ({ label }) => label)];
const rows = byLabel.map(([label, turns]) => [`Turns labelled ${label}`, share(turns.map(({ text }) => [text]))]);
console.log(markdownTable(["What reaches a session note", ""], [["Sessions of chat", share(chats)], ...rows]));
