export interface Brackets {
  /** From each bracket to its other half. */
  partners: Map<number, number>;
  /** For each offset, the innermost open bracket, or -1. */
  parents: Int32Array;
}

/** Pairs the brackets of masked code. One that is left open inside a block ends with that block. */
export function pairBrackets(code: string): Brackets {
  const partners = new Map<number, number>();
  const parents = new Int32Array(code.length + 1).fill(-1);
  const open: number[] = [];
  for (let offset = 0; offset < code.length; offset += 1) {
    const character = code.charAt(offset);
    parents[offset] = open.at(-1) ?? -1;
    if ("([{".includes(character)) open.push(offset);
    if (!")]}".includes(character)) continue;
    if (character === "}") while (open.length > 0 && code[open.at(-1) as number] !== "{") open.pop();
    else if (code[open.at(-1) ?? -1] === "{") continue;
    const opener = open.pop();
    if (opener !== undefined) partners.set(opener, offset).set(offset, opener);
  }
  return { partners, parents };
}
