import type { Definition } from "./outline/definition.js";
import type { Language } from "./outline/languages.js";

export interface NamedDefinition extends Definition {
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

export function nameDefinitions(definitions: readonly Definition[]): NamedDefinition[] {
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
export function matchSymbol(outline: readonly NamedDefinition[], language: Language, symbol: string): SymbolMatch[] {
  const keyOf = (name: string): string => (language.nameKey?.(name) ?? name).normalize("NFC");
  const bare = symbol.replace(/\(\)$/, "");
  const wanted = new Set([symbol, bare.replace(/::|(?<=\w)#/g, ".")].map(keyOf));
  const matches = new Map<string, SymbolMatch>();
  for (const definition of outline) {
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
