import type { Secret } from "../../safety/secrets.js";
import type { MemoryFile } from "../../store/memory-file.js";
import { locateValue } from "../../store/yaml/read.js";
import { findInDecodedHeader } from "./decoded-header.js";
import type { Finding } from "./result.js";
import type { CheckedFile, FieldPath } from "./rule.js";

export type FileSecrets = Pick<CheckedFile, "secrets" | "pathSecrets">;

// Locating a field parses the header again. Past this many, the whole header counts as the secret.
const MAX_LOCATED = 5;
const FIELD_END = /\n(?=[^\s#-])|$/;

/** What `find` sees in a file's text, its decoded header and its path. */
export function findFileSecrets(file: MemoryFile, find: (text: string) => Secret[]): FileSecrets {
  // The text comes after the path, so that its cues are still known when the other rules ask.
  const pathSecrets = find(file.path);
  const plain = find(file.text);
  const encoded = findInDecodedHeader(file, find, plain).slice(0, MAX_LOCATED + 1);
  const fields = encoded.map(({ kind, at }, index) => ({ kind, ...spanOf(file, index < MAX_LOCATED ? at : []) }));
  return { secrets: [...plain, ...fields], pathSecrets };
}

/** The whole of a field as typed, so that no excerpt shows a part of it. */
function spanOf({ text, frontmatter }: MemoryFile, at: FieldPath): Pick<Secret, "start" | "end"> {
  const { headerStart = 0, headerEnd = 0 } = frontmatter.kind === "closed" ? frontmatter : {};
  const offset = at.length > 0 ? locateValue(text.slice(headerStart, headerEnd), at) : undefined;
  if (offset === undefined) return { start: headerStart, end: headerEnd };
  const start = headerStart + offset;
  return { start, end: start + text.slice(start, headerEnd).search(FIELD_END) };
}

/** Any finding may name a file, in its path, its message or its excerpt. */
export function hidePathSecrets(findings: Finding[], files: readonly CheckedFile[]): Finding[] {
  const values = files.flatMap(({ path, pathSecrets }) => pathSecrets.map(({ start, end }) => path.slice(start, end)));
  if (values.length === 0) return findings;
  const hide = (text: string): string =>
    values.reduce((rest, value) => rest.replaceAll(value.replace(/\.md$/, ""), "[REDACTED:secret]"), text);
  return findings.map((finding) => ({
    ...finding,
    path: hide(finding.path),
    message: hide(finding.message),
    ...(finding.excerpt && { excerpt: hide(finding.excerpt) }),
  }));
}
