/** The first `length` hex digits of a SHA-256. */
export function shortHash(content: string | Uint8Array, length: number): string {
  // Loaded on first use: node:crypto adds several milliseconds to every start.
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(content).digest("hex").slice(0, length);
}
