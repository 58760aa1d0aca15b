import type { RootProblem, RootRule } from "../rule.js";

const CACHE = { "memories/rollout_summaries/cache.md": "We cleared the cache.\n" };

export const nameClash: RootRule = {
  id: "name-clash",
  description:
    "No two files or folders have names that differ only by case or Unicode normalisation. macOS or Windows would check out one over the other.",
  severity: "error",
  passing: { ...CACHE, "memories/rollout_summaries/cache-keys.md": "We renamed the keys.\n" },
  failing: { ...CACHE, "memories/rollout_summaries/Cache.md": "We renamed the keys.\n" },
  checkRoot({ listing }): RootProblem[] {
    const owners = new Map<string, string>();
    return listing.entries.flatMap((path) => {
      // Through upper case, so that σ and ς fold together.
      const folded = path.normalize("NFC").toUpperCase().toLowerCase();
      const owner = owners.get(folded) ?? path;
      owners.set(folded, owner);
      // Files in two clashing folders are covered by the folders' finding.
      if (owner === path || folderOf(owner) !== folderOf(path)) return [];
      const cause = owner.normalize("NFC") === path.normalize("NFC") ? "Unicode normalisation" : "case";
      return {
        path,
        message: `The name differs from ${owner} only by ${cause}, so some systems keep just one. Rename one.`,
      };
    });
  },
};

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
