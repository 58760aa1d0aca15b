import { type Comparison, findAlikePairs } from "../../language/compare/index.js";
import { hasGuessedPaths, readMarks } from "../../store/import-marks.js";
import { isDurable, type Layer } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import type { Headline } from "../../text/headline.js";
import { type Entry, flatten, homeLayer, wholeText } from "./entry.js";

/** An existing memory or an entry, as the two are compared. */
export interface Claim extends Headline {
  holder: Memory | Entry;
  /** Only claims of one scope can repeat or contradict each other. */
  scope: string;
  agents: string[];
  /** The files that it was imported from. */
  files: string[];
  text: string;
  /** Earlier claims with the same text, or whose summaries agree or clash with its own. */
  alike: Array<Pick<Comparison, "verdict" | "reason" | "addsDetail"> & { other: Claim }>;
}

/** Compares all at once, in near-linear time, and gives the entries' claims. The memories come first. */
export function compareClaims(memories: readonly Memory[], entries: readonly Entry[]): Claim[] {
  const incoming = entries.map((entry) => {
    const { draft, piece, mark } = entry;
    const scope = piece.status ? mark.file : scopeOf(homeLayer(piece), draft.paths, piece.day);
    return toClaim(entry, draft, scope, [draft.appliesTo], [mark.file]);
  });
  const existing = memories.map((memory) => {
    const files = readMarks(memory).map(({ file }) => file);
    // Paths that import worked out were not in the source, so they do not set its copies apart.
    const paths = hasGuessedPaths(memory) ? [] : memory.paths;
    return toClaim(memory, memory, scopeOf(memory.layer, paths, memory.date), memory.appliesTo, files);
  });
  const scopes = new Map(incoming.map(({ scope }): [string, Claim[]] => [scope, []]));
  for (const claim of [...existing, ...incoming]) scopes.get(claim.scope)?.push(claim);
  for (const claims of scopes.values()) linkAlike(claims);
  return incoming;
}

function linkAlike(claims: readonly Claim[]): void {
  const firstWithText = new Map<string, Claim>();
  for (const claim of claims) {
    const other = firstWithText.get(claim.text);
    if (other) claim.alike.push({ other, verdict: "same", reason: "the text is the same", addsDetail: false });
    else firstWithText.set(claim.text, claim);
  }
  for (const { first, second, ...comparison } of findAlikePairs(claims.map(({ summary }) => summary))) {
    const [other, claim] = [claims[first] as Claim, claims[second] as Claim];
    if (claim.alike.every((known) => known.other !== other)) claim.alike.push({ ...comparison, other });
  }
}

function toClaim(holder: Claim["holder"], said: Headline, scope: string, agents: string[], files: string[]): Claim {
  const { title, summary, body } = said;
  return { holder, title, summary, body, scope, agents, files, text: wholeText(said), alike: [] };
}

function scopeOf(layer: Layer, paths: readonly string[], day: string | undefined): string {
  return JSON.stringify([isDurable(layer) || layer, paths.toSorted(), layer === "sessions" && day]);
}

/** Whether the first says nothing beyond its summary that the second does not say too. */
export function addsNoBody(claim: Claim, other: Claim): boolean {
  return other.text.includes(claim.text.replace(flatten(claim.summary), "").replace(/^[.。]? ?/, ""));
}
