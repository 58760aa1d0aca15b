import { INSTRUCTIONS, SEARCH_LAYERS, type SearchLayer, TRACKED_LAYERS } from "../store/layout.js";
import { STATUSES } from "../store/memory/memory.js";
import { dayOption } from "../text/dates.js";
import { MemrepoError, oneOf, wholeNumber } from "../text/errors.js";
import type { List } from "../text/list.js";
import type { Selection } from "./rank.js";
import type { Facts } from "./search-index.js";

const DEFAULT_LIMIT = 10;
const ALL = "all";

/** A hit must pass every filter. Where a filter lists several values, any one of them will do. */
export interface SearchOptions {
  /** Default: the four tracked layers and `instructions`. Also `sessions`, `evidence`, `personal` and `all`. */
  layer?: List;
  type?: List;
  tag?: List;
  /** Default: `active`. Also `draft`, `deprecated`, `superseded`, `expired` and `all`. */
  status?: List;
  /** The first day, such as `2031-04-05`. What has no date is left out. */
  since?: string;
  /** The last day, itself included. */
  until?: string;
  /** Default: 10, or 50 for a time range. */
  limit?: number;
  /** Gives each hit an `explanation` of its score. */
  explain?: boolean;
}

export interface Filter extends Selection {
  layers: readonly SearchLayer[];
}

export function readOptions(options: SearchOptions): Filter {
  const layers = readLayers(readList("layer", options.layer) ?? [...TRACKED_LAYERS, INSTRUCTIONS], SEARCH_LAYERS);
  const types = readList("type", options.type);
  const tags = readList("tag", options.tag);
  const statuses = (readList("status", options.status) ?? ["active"]).map((status) =>
    oneOf<string>("status", status, [...STATUSES, "expired", ALL]),
  );
  const isInRange = readRange(options);
  return {
    layers,
    limit: wholeNumber("limit", options.limit ?? DEFAULT_LIMIT, 1),
    accepts: (facts: Facts): boolean =>
      layers.includes(facts.layer) &&
      (statuses.includes(ALL) || statuses.includes(facts.status)) &&
      (types === undefined || types.includes(comparable(facts.type ?? ""))) &&
      (tags === undefined || (facts.tags ?? []).some((tag) => tags.includes(comparable(tag)))) &&
      isInRange(facts.date),
  };
}

export function readLayers<Name extends string>(names: readonly string[], known: readonly Name[]): Name[] {
  for (const name of names) oneOf("layer", name, [...known, ALL]);
  return known.filter((layer) => names.includes(layer) || names.includes(ALL));
}

/** Undefined when the filter is not set. */
export function readList(name: string, value: List | undefined): string[] | undefined {
  const items: unknown[] = [value ?? []].flat();
  if (!items.every((item) => typeof item === "string")) {
    throw new MemrepoError(
      "invalid-option",
      `The ${name} must be a text or a list of texts, not ${JSON.stringify(value)}.`,
    );
  }
  const values = items
    .flatMap((item) => comparable(item).split(","))
    .map((item) => item.trim())
    .filter(Boolean);
  return values.length > 0 ? values : undefined;
}

function readRange(options: SearchOptions): (date: string | undefined) => boolean {
  const [since, until] = (["since", "until"] as const).map((name) =>
    options[name] === undefined ? undefined : dayOption(`The ${name} date`, String(options[name])),
  );
  if (!since && !until) return () => true;
  if (since && until && since > until) {
    throw new MemrepoError("invalid-option", `The since date ${since} is after the until date ${until}. Swap them.`);
  }
  return (date) => date !== undefined && date >= (since ?? date) && date <= (until ?? date);
}

function comparable(value: string): string {
  return value.normalize("NFKC").toLowerCase();
}
