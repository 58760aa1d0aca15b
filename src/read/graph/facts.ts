import { ENTITY } from "../../store/entity.js";
import { byCodeUnit } from "../../text/lines.js";
import { append } from "../../text/list.js";
import { type Claim, type GraphFact, isWithin, SUPERSEDES } from "./model.js";
import type { Network } from "./network.js";

/** Groups the claims that state the same relation. An entity is one, whichever of its versions a claim names. */
export function groupClaims(network: Network, claims: Iterable<Claim>, day: string): Map<string, Claim[]> {
  const current = (id: string): string => {
    const node = network.nodes.get(id);
    const version = node?.type === ENTITY ? network.versionOn(node, day) : undefined;
    return version?.type === ENTITY ? version.id : id;
  };
  const groups = new Map<string, Claim[]>();
  for (const claim of claims) {
    const [from, to] = claim.type === SUPERSEDES ? [claim.from, claim.to] : [current(claim.from), current(claim.to)];
    if (from !== to) append(groups, [from, claim.type, to].join("\n"), { ...claim, from, to });
  }
  return groups;
}

/** The fact, if the claims of one relation make it hold on a day. */
export function factOn(claims: readonly Claim[], day: string): GraphFact | undefined {
  // Prose never says for how long, so it counts only if nothing has ended the relation since.
  const lastEnd = claims.reduce((last, { until = "" }) => (until <= day && until > last ? until : last), "");
  const isOutdated = ({ automatic, since = "", source }: Claim): boolean =>
    automatic && lastEnd !== "" && (since < lastEnd || (since === lastEnd && source.path.endsWith(".jsonl")));
  const holding = claims.filter((claim) => isWithin(claim, day) && !isOutdated(claim));
  const written = holding.filter(({ automatic }) => !automatic);
  const deciding = (written.length > 0 ? written : holding).sort((first, second) =>
    byCodeUnit(first.since ?? "", second.since ?? ""),
  );
  if (deciding[0] === undefined) return undefined;
  const { from, type, to, since, automatic } = deciding[0];
  const ends = deciding.map(({ until }) => until);
  const until = ends.includes(undefined) ? undefined : ends.sort().at(-1);
  const sources = [...new Map(deciding.map(({ source }) => [source.id, source])).values()];
  return { from, type, to, since, until, automatic, sources };
}

/** Each time up to a day that a relation began or ended. The first has no date if nothing says when it began. */
export function changesOf(
  claims: readonly Claim[],
  lastDay: string,
): Array<{ date: string | undefined; holds: boolean; fact: GraphFact }> {
  const days = new Set(["", ...claims.flatMap(({ since = "", until = "" }) => [since, until])]);
  let before: GraphFact | undefined;
  return [...days].sort().flatMap((day) => {
    if (day > lastDay) return [];
    const [earlier, now] = [before, factOn(claims, day)];
    before = now;
    const fact = earlier && now ? undefined : (now ?? earlier);
    return fact ? { date: day || undefined, holds: now !== undefined, fact } : [];
  });
}
