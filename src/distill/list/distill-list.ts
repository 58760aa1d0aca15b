import { Redactor } from "../../capture/redactor.js";
import { MemrepoError } from "../../errors.js";
import type { Draft } from "../../gates/draft.js";
import { destinationOf, type Proposal } from "../../inbox/candidate.js";
import { type Delivery, type DeliveryOptions, deliver } from "../../inbox/deliver.js";
import { Inbox } from "../../inbox/files.js";
import { guessType } from "../../statements/index.js";
import { isAnchor } from "../../store/anchor.js";
import { toProjectPath } from "../../store/project-paths.js";
import type { Root } from "../../store/root.js";
import { toLf } from "../../text/encoding.js";
import { toHeadline } from "../../text/headline.js";
import { oneLine, shorten } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { type ListedCandidate, readItem } from "./item.js";
import { invalidList, readList } from "./read-list.js";
import { type Route, routeItem } from "./route.js";

interface Entry {
  label: string;
  item: ListedCandidate;
  proposal: Proposal;
}

/** Puts an agent's own candidates in the inbox. Every item is checked before any is written. */
export async function distillList(root: Root, source: unknown, options: DeliveryOptions): Promise<Delivery> {
  const redactor = new Redactor(root.settings);
  const redact = (text: string): string => redactor.text(text).text;
  const { candidates: known } = new Inbox(root);
  const warnings: string[] = [];

  const entries = (await readList(source)).flatMap((raw, index): Entry[] => {
    const label = `Item ${index + 1}`;
    const { item, unknown } = readItem(raw, label, redact);
    for (const name of unknown)
      warnings.push(`${label}: the field "${shorten(redact(name), 40)}" is unknown, and ignored.`);
    if (item.decision === "discard") {
      warnings.push(`${label} is left out: its decision is discard.`);
      return [];
    }
    if (isAnchor(item.type)) {
      warnings.push(
        `${label} is proposed as a decision: only a person makes an anchor, with memrepo add --type anchor.`,
      );
      item.type = "decision";
    }
    // The inbox prints less than it holds, so an item that comes back from it is completed from there.
    const twin = known.find((candidate) => isEcho(item, candidate));
    const route = routeItem({ ...item, applies_to: item.applies_to ?? twin?.draft.appliesTo });
    if (route.notice && !twin) warnings.push(`${label} ${route.notice}.`);
    return [{ label, item, proposal: toListedProposal(item, route, toPaths(root, item, label)) }];
  });

  const proposals = entries.map(({ proposal }) => proposal);
  const labels = entries.map(({ label }) => label.toLowerCase());
  const delivery = await deliver(root, proposals, { ...options, labels });
  const overruled = entries.flatMap((entry) => noteOtherTarget(entry, delivery));
  return { ...delivery, warnings: [...warnings, ...overruled, ...delivery.warnings] };
}

function isEcho({ summary, recommended_destination }: ListedCandidate, candidate: Proposal): boolean {
  return candidate.draft.summary === summary && destinationOf(candidate) === recommended_destination;
}

function toPaths(root: Root, { paths = [] }: ListedCandidate, label: string): string[] {
  try {
    return paths.map((path) => toProjectPath(root, path));
  } catch (error) {
    throw error instanceof MemrepoError ? invalidList(`${label}: in "paths", ${error.message}`) : error;
  }
}

function toListedProposal(item: ListedCandidate, { layer, appliesTo, isWeak }: Route, paths: string[]): Proposal {
  const { title, summary, body } = toHeadline(item.summary);
  const why = oneLine(item.why);
  const draft: Draft = {
    title: oneLine(item.title ?? title),
    summary,
    body: asList([body, toLf(item.body ?? "")]).join("\n\n"),
    layer,
    type: oneLine(item.type ?? guessType(summary)),
    appliesTo,
    tags: asList(item.tags).map(oneLine),
    paths,
    source: ["an agent's candidate list"],
    evidence: asList([why, ...asList(item.evidence).map(oneLine)]),
    confidence: item.confidence ?? undefined,
    importance: item.importance ?? undefined,
  };
  // No sightings: an agent's word is not an independent session, and must not help a lesson into core.
  return { draft, why, isWeak, sightings: [] };
}

function noteOtherTarget({ label, item, proposal }: Entry, { candidates }: Delivery): string[] {
  const entry = candidates.find(({ summary }) => summary === proposal.draft.summary);
  if (!item.target || !entry || entry.target === item.target) return [];
  return [
    `${label}: the gates found no tie to "${item.target}". To replace that memory, use memrepo add --supersedes.`,
  ];
}
