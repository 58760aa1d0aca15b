import { toLf } from "../text/encoding.js";
import { shortHash } from "../text/hash.js";
import { renderMemoryFile } from "./memory-file.js";
import type { Fields } from "./yaml/write.js";

const CHECKSUM_LINE = /^checksum: "?(\w+)"?\n/m;

/** A generated file with a checksum, which tells later whether a person has edited it. */
export function renderSealed(fields: Fields, body: string): Buffer {
  const checksum = checksumOf(asWritten(renderMemoryFile(fields, body)));
  return renderMemoryFile({ ...fields, checksum }, body);
}

/** It is as memrepo wrote it, so nobody's words are lost if it is replaced. */
export function isSealed(bytes: Buffer): boolean {
  const text = asWritten(bytes);
  return CHECKSUM_LINE.exec(text)?.[1] === checksumOf(text.replace(CHECKSUM_LINE, ""));
}

/** For a persona entry. Promoting a contrary preference marks it as superseded, which is no edit and must not block its key. */
export function isLearnt(bytes: Buffer): boolean {
  return isSealed(Buffer.from(bytes.toString().replace(/^status: superseded$/m, "status: active")));
}

/** An editor may change the BOM, line ends and blanks at the ends, and that is no edit. */
function asWritten(bytes: Buffer): string {
  const lines = toLf(bytes.toString()).trim().split("\n");
  return `${lines.map((line) => line.trimEnd()).join("\n")}\n`;
}

function checksumOf(text: string): string {
  return shortHash(text, 8);
}
