import fc from "fast-check";

/** Seeded and quick. docs/testing.md says how to run the properties long. */
export function runs(count: number) {
  return { seed: setting("PROPERTY_SEED"), numRuns: Math.ceil(count * setting("PROPERTY_SCALE")) };
}

function setting(name: string) {
  const value = Number(process.env[name] ?? 1);
  if (!(value > 0)) throw new Error(`${name} must be a number above 0.`);
  return value;
}

/** Up to `maxLength` pieces in a row. Each argument is a list of pieces or a generator, and they are equally likely. */
export function textOf(maxLength: number, ...sources) {
  const piece = fc.oneof(...sources.map((source) => (Array.isArray(source) ? fc.constantFrom(...source) : source)));
  // Without a size, fast-check stops at about ten items whatever the maximum.
  return fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));
}

/** Any code point, though mostly from the first plane: drawn evenly, nearly all would be unassigned. */
export const anyCharacter = fc
  .oneof(...[0x7f, 0x24f, 0x33ff, 0xffff, 0x2ffff].map((max) => fc.nat(max).map((n) => (n * 7919) % (max + 1))))
  .map((code) => String.fromCodePoint(code).toWellFormed());
