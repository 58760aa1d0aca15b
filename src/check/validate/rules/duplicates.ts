import { findSimilarPairs } from "../../../search/similar.js";
import { isDigest } from "../../../store/memory/digest.js";
import { ENTITY, entitiesNamed } from "../../../store/memory/entity.js";
import { locateField } from "../../../store/memory/file.js";
import { type Memory, textOf } from "../../../store/memory/memory.js";
import { groupBy } from "../../../text/list.js";
import { currentMemories, listRelations } from "../memories.js";
import { type CheckedFile, quote, type RootProblem, type RootRule } from "../rule.js";

const duplicateId: RootRule = {
  id: "duplicate-id",
  description: "No two files anywhere in the root have the same `id`.",
  severity: "error",
  passing: {
    "memories/learnings/retries.md": { header: ["id: retries"] },
    "memories/learnings/timeouts.md": { header: ["id: timeouts"] },
  },
  failing: {
    "memories/learnings/retries.md": { header: ["id: retries"] },
    "memories/learnings/timeouts.md": { header: ["id: retries"] },
  },
  checkRoot({ files }): RootProblem[] {
    const owners = new Map<string, CheckedFile>();
    const problems: RootProblem[] = [];
    for (const file of files.values()) {
      const id = textOf(file.fields?.id).normalize("NFC");
      const owner = owners.get(id);
      if (owner) {
        const place = `${owner.path}:${locateField(owner, "id").line}`;
        problems.push({
          path: file.path,
          at: ["id"],
          message: `The id ${quote(id)} is in both ${file.path} and ${place}. Change one, or delete the copy.`,
        });
      } else if (id !== "") owners.set(id, file);
    }
    return problems;
  },
};

const FIRST = { "memories/learnings/installs.md": { header: ["summary: Use pnpm to install packages."] } };

const nearDuplicate: RootRule = {
  id: "near-duplicate",
  description:
    "No two active memories with the same `applies_to` and `paths` have summaries that are equal or share nearly all their words, unless a `differs_from` relation joins them.",
  severity: "warning",
  passing: { ...FIRST, "memories/learnings/packages.md": { header: ["summary: Publish packages from CI."] } },
  failing: { ...FIRST, "memories/learnings/packages.md": { header: ["summary: Install packages with pnpm."] } },
  checkRoot(checked): RootProblem[] {
    const memories = currentMemories(checked).filter((memory) => !isDigest(memory));
    return [...groupBy(memories, scopeOf).values()].flatMap(findNearDuplicates);
  },
};

/** Higher than in the gates, since a warning stays until someone acts on it. */
const NEARLY_ALL_TERMS = 0.8;

/** Whether two memories with similar summaries are worth a warning. */
function isRedundant(first: Memory, second: Memory): boolean {
  // Import has merged what is equal, and its summaries only quote how a section opens.
  if (first.fields.imported && second.fields.imported) return false;
  // A copy with the same id has its own finding.
  if (first.id === second.id) return false;
  return !areOtherEntities(first, second) && !differsFrom(first, second) && !differsFrom(second, first);
}

function findNearDuplicates(group: readonly Memory[]): RootProblem[] {
  if (group.length < 2) return [];
  const summaries = group.map(({ summary }) => summary);
  return findSimilarPairs(summaries, NEARLY_ALL_TERMS).flatMap((pair) => {
    const [first, second] = [group[pair.first], group[pair.second]] as [Memory, Memory];
    const message = `This ${pair.isSame ? "says the same as" : "is very similar to"} ${first.path}. Retire one, or add a relation of type differs_from to keep both.`;
    return isRedundant(first, second) ? { path: second.path, at: ["summary"], message } : [];
  });
}

function scopeOf({ appliesTo, paths }: Memory): string {
  return `${appliesTo.toSorted()}\n${paths.toSorted().join("\n")}`;
}

function areOtherEntities(first: Memory, second: Memory): boolean {
  return first.type === ENTITY && second.type === ENTITY && entitiesNamed([first], second.title).length === 0;
}

function differsFrom(memory: Memory, other: Memory): boolean {
  return listRelations(memory).some(({ type, to }) => type === "differs_from" && to === other.id);
}

export const DUPLICATE_RULES = [duplicateId, nearDuplicate];
