import { type Delivery, type DeliveryOptions, deliver } from "../../../review/inbox/deliver.js";
import { pathLocator } from "../../../store/cite/locate-paths.js";
import type { Proposal } from "../../../store/inbox/candidate.js";
import type { Root } from "../../../store/root.js";
import { MemrepoError } from "../../../text/errors.js";
import { count, shorten } from "../../../text/lines.js";
import { readItems, toListedProposal } from "../list/distill-list.js";
import type { ListedCandidate } from "../list/item.js";
import { readList } from "../list/read-list.js";
import { routeItem } from "../list/route.js";
import { withReviewSource } from "../review-source.js";
import { quoteFinder } from "./quotes.js";
import { ModelReading, type Span } from "./reading.js";

/** Takes an agent's answer to a brief. Its evidence counts as read once the candidates are safe in the inbox. */
export async function answerBrief(
  root: Root,
  id: string,
  source: unknown,
  options: DeliveryOptions,
): Promise<Delivery> {
  const spans = new ModelReading(root).spansOf(id);
  if (!spans) {
    const message = `No brief has the id "${shorten(String(id), 40)}". Get one with "memrepo distill --brief". Nothing was written.`;
    throw new MemrepoError("unknown-id", message);
  }
  const warnings: string[] = [];
  const entries = readItems(root, await readList(source), warnings);
  const checked = checkAnswer(
    root,
    spans,
    entries.map(({ item }) => item),
  );
  const proposals = checked.filter((proposal) => proposal !== undefined);
  const delivery = await deliver(root, proposals, options);
  if (!options.dryRun) await ModelReading.update(root, (reading) => reading.markRead(spans));
  const unbacked = entries
    .filter((_, index) => checked[index] === undefined)
    .map(({ label }) => ({ evidence: label.toLowerCase(), reason: "No quote from this brief backs it." }));
  return {
    ...delivery,
    discarded: [...unbacked, ...delivery.discarded],
    warnings: [...warnings, ...describeDropped(unbacked.length), ...delivery.warnings],
  };
}

/** A proposal for each item, or undefined where the evidence does not hold its quote. */
export function checkAnswer(
  root: Root,
  spans: readonly Span[],
  items: readonly ListedCandidate[],
): Array<Proposal | undefined> {
  const findQuote = quoteFinder(root, spans);
  const locate = pathLocator(root);
  return items.map((answered) => {
    const source = findQuote(answered.quote ?? "", answered.summary);
    if (!source) return undefined;
    // A path that matches nothing would keep the memory from ever loading.
    const item = { ...answered, paths: locate(answered.paths ?? []) };
    const proposal = toListedProposal(root, item, routeItem(item, source));
    proposal.draft.source = [`session ${shorten(source.session, 40)}`];
    const seen = source.reviews.length > 0 ? source.reviews : [{ session: source.session, turn: source.turn.id }];
    const sightings = seen.map(({ session, turn }) => ({ session, turn }));
    return { ...proposal, draft: withReviewSource(proposal.draft, source.reviews, locate), sightings };
  });
}

export function describeDropped(dropped: number): string[] {
  return dropped > 0 ? [`Dropped ${count(dropped, "candidate")} that no quote from the evidence backs.`] : [];
}
