// Counts what redaction takes from ordinary code. Usage: npm run bench:secrets -- [--list] <folder of source files>…
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { findSecrets, redact } from "../src/safety/redact.js";
import { markdownTable } from "../src/text/markdown/write.js";

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|php|java|cs|sh|tf|xml|toml|ya?ml)$/;

const { values, positionals: folders } = parseArgs({ options: { list: { type: "boolean" } }, allowPositionals: true });

function listSourceFiles(folder: string): string[] {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SOURCE_FILE.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  if (files.length === 0) throw new Error(`${folder} holds no source files.`);
  return files;
}

/** The lines that redaction changes or removes. */
function findRedactedLines(text: string): string[] {
  const kept = new Set(redact(text).text.split("\n"));
  return text.split("\n").filter((line) => !kept.has(line));
}

function measure(folder: string): string[] {
  let lines = 0;
  let redacted = 0;
  let errors = 0;
  for (const file of listSourceFiles(folder)) {
    const text = readFileSync(file, "utf8");
    const changed = findRedactedLines(text);
    lines += text.split("\n").length;
    redacted += changed.length;
    errors += findSecrets(text).length;
    if (values.list) for (const line of changed) console.log(`${file}: ${line.trim().slice(0, 200)}`);
  }
  const rate = (count: number): string => `${((count / lines) * 10_000).toFixed(2)} (${count})`;
  return [folder, String(lines), rate(redacted), rate(errors)];
}

if (folders.length === 0) throw new Error("Name at least one folder of source files.");
console.log(
  markdownTable(["Folder", "Lines", "Redacted per 10,000", "Errors in validate per 10,000"], folders.map(measure)),
);
