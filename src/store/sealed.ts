import { shortHash } from "../text/hash.js";
import { renderMemoryFile } from "./memory-file.js";
import type { Fields } from "./yaml/write.js";

const CHECKSUM_LINE = /^checksum: "?(\w+)"?\n/m;

/** A generated file with a checksum, which tells later whether a person has edited it. */
export function renderSealed(fields: Fields, body: string): Buffer {
  const checksum = checksumOf(renderMemoryFile(fields, body).toString());
  return renderMemoryFile({ ...fields, checksum }, body);
}

/** It is as memrepo wrote it, so nobody's words are lost if it is replaced. */
export function isSealed(bytes: Buffer): boolean {
  const text = bytes.toString();
  return CHECKSUM_LINE.exec(text)?.[1] === checksumOf(text.replace(CHECKSUM_LINE, ""));
}

function checksumOf(text: string): string {
  return shortHash(text, 8);
}
