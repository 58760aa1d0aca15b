import type { Definition } from "./outline/definition.js";
import type { Language } from "./outline/languages.js";

interface NamedDefinition extends Definition {
  /** The names of what it stands in, outermost first, then its own. */
  names: string[];
}

/** One meaning of a symbol. Overloads, or a getter and its setter, make one. */
export interface SymbolMatch {
  fullName: string;
  definitions: NamedDefinition[];
  /** The lower, the likelier meant: a function before a field, the top level before a member. */
  rank: number;
}

const MINOR_RANK = 1000;
const MOST_OWNERS = 16;

/** A file's definitions, by the key of their own name. */
export type SymbolIndex = ReadonlyMap<string, NamedDefinition[]>;

export function indexSymbols(language: Language, text: string): SymbolIndex {
  const index = new Map<string, NamedDefinition[]>();
  for (const definition of nameDefinitions(language.outline(text).sort((one, other) => one.start - other.start))) {
    const key = nameKey(language, definition.name);
    if (!index.has(key)) index.set(key, []);
    index.get(key)?.push(definition);
  }
  return index;
}

function nameKey(language: Language, name: string): string {
  return (language.nameKey?.(name) ?? name).normalize("NFC");
}

function nameDefinitions(definitions: readonly Definition[]): NamedDefinition[] {
  const open: NamedDefinition[] = [];
  return definitions.map((definition) => {
    while (open.length > 0 && (open.at(-1) as Definition).end <= definition.start) open.pop();
    const owners = open.at(-1)?.start === definition.start ? open.at(-2) : open.at(-1);
    const own = definition.receiver ? [definition.receiver, definition.name] : [definition.name];
    const named = { ...definition, names: [...(owners?.names.slice(-MOST_OWNERS) ?? []), ...own] };
    open.push(named);
    return named;
  });
}

/** Every meaning of `name` or `Class.method`, the likeliest first. */
export function matchSymbol(index: SymbolIndex, language: Language, symbol: string): SymbolMatch[] {
  const keyOf = (name: string): string => nameKey(language, name);
  const spellings = [symbol, symbol.replace(/\(\)$/, "").replace(/::|(?<=\w)#/g, ".")];
  const wanted = new Set(spellings.map(keyOf));
  // A key or a heading may hold dots itself, so any tail may be the name.
  const tails = spellings.flatMap((spelling) =>
    spelling.split(".").map((_, from, parts) => parts.slice(from).join(".")),
  );
  const matches = new Map<string, SymbolMatch>();
  for (const definition of [...new Set(tails.map(keyOf))].flatMap((key) => index.get(key) ?? [])) {
    const { names, isMinor } = definition;
    if (!names.some((_, from) => wanted.has(keyOf(names.slice(from).join("."))))) continue;
    const fullName = names.join(".");
    const rank = names.length + (isMinor ? MINOR_RANK : 0);
    const key = `${rank} ${fullName}`;
    if (!matches.has(key)) matches.set(key, { fullName, rank, definitions: [] });
    matches.get(key)?.definitions.push(definition);
  }
  return [...matches.values()].sort((first, second) => first.rank - second.rank);
}
