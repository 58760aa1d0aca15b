import { guessType } from "../../../language/statements/index.js";
import { type Delivery, type DeliveryOptions, deliver } from "../../../review/inbox/deliver.js";
import { isAnchor } from "../../../store/anchor.js";
import { makeCitations } from "../../../store/cite/make.js";
import type { Draft } from "../../../store/draft.js";
import { destinationOf, type Proposal } from "../../../store/inbox/candidate.js";
import { Inbox } from "../../../store/inbox/inbox.js";
import { toProjectPath } from "../../../store/project-paths.js";
import type { Root } from "../../../store/root.js";
import { toLf } from "../../../text/encoding.js";
import { MemrepoError } from "../../../text/errors.js";
import { toHeadline } from "../../../text/headline.js";
import { oneLine, shorten } from "../../../text/lines.js";
import { asList } from "../../../text/list.js";
import { Redactor } from "../../capture/redactor.js";
import { type ListedCandidate, readItem } from "./item.js";
import { invalidList, readList } from "./read-list.js";
import { type Route, routeItem } from "./route.js";

interface LabelledItem {
  label: string;
  item: ListedCandidate;
}

/** Puts an agent's own candidates in the inbox. Every item is checked before any is written. */
export async function distillList(root: Root, source: unknown, options: DeliveryOptions): Promise<Delivery> {
  const { candidates: known } = new Inbox(root);
  const warnings: string[] = [];
  const entries = readItems(root, await readList(source), warnings);
  const proposals = entries.map(({ label, item }) => {
    // The inbox prints less than it holds, so an item that comes back from it is completed from there.
    const twin = known.find((candidate) => isEcho(item, candidate));
    const route = routeItem({ ...item, applies_to: item.applies_to ?? twin?.draft.appliesTo });
    if (route.notice && !twin) warnings.push(`${label} ${route.notice}.`);
    const paths = inField(label, "paths", () => asList(item.paths).map((path) => toProjectPath(root, path)));
    return inField(label, "cites", () => toListedProposal(root, { ...item, paths }, route));
  });

  const labels = entries.map(({ label }) => label.toLowerCase());
  const delivery = await deliver(root, proposals, { ...options, labels });
  const overruled = entries.flatMap((entry, index) => noteOtherTarget(entry, proposals[index] as Proposal, delivery));
  return { ...delivery, warnings: [...warnings, ...overruled, ...delivery.warnings] };
}

/** Checks and redacts each item. What is changed or left out is added to `warnings`. */
export function readItems(root: Root, list: readonly unknown[], warnings: string[]): LabelledItem[] {
  const redactor = new Redactor(root.settings);
  const redact = (text: string): string => redactor.text(text).text;
  return list.flatMap((raw, index): LabelledItem[] => {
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
    return [{ label, item }];
  });
}

function isEcho({ summary, recommended_destination }: ListedCandidate, candidate: Proposal): boolean {
  return candidate.draft.summary === summary && destinationOf(candidate) === recommended_destination;
}

function inField<Value>(label: string, field: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof MemrepoError ? invalidList(`${label}: in "${field}", ${error.message}`) : error;
  }
}

export function toListedProposal(root: Root, item: ListedCandidate, { layer, appliesTo, isWeak }: Route): Proposal {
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
    paths: asList(item.paths),
    commands: asList(item.commands).map(oneLine),
    guard: item.guard ?? undefined,
    ...(item.cites?.length && { cites: makeCitations(root, item.cites) }),
    source: ["an agent's candidate list"],
    evidence: asList([why, ...asList(item.evidence).map(oneLine)]),
    confidence: item.confidence ?? undefined,
    importance: item.importance ?? undefined,
  };
  const supersedes = item.supersedes?.length ? item.supersedes : undefined;
  return { draft, why, isWeak, quote: item.quote ?? undefined, supersedes, sightings: [] };
}

function noteOtherTarget({ label, item }: LabelledItem, proposal: Proposal, { candidates }: Delivery): string[] {
  const entry = candidates.find(({ summary }) => summary === proposal.draft.summary);
  if (!item.target || !entry || entry.target === item.target) return [];
  return [`${label}: the gates found no tie to "${item.target}". To replace that memory, name it in "supersedes".`];
}
