import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText, toLf } from "../text/encoding.js";
import { ifPossible, MemrepoError } from "../text/errors.js";
import { type Base, findBase, USUAL_BASES } from "./git/base.js";
import { readFilesAt } from "./git/objects.js";
import { CONFIG_FILE } from "./layout.js";
import { projectPath, type Root } from "./root.js";
import type { Settings } from "./settings/definitions.js";
import { resolveSettings } from "./settings/resolve.js";

/** Work must go on without a base, so a failure to find one is only a warning. */
export function findReviewedBase(
  root: Root,
  named: string = root.settings.base,
  warnings: string[] = [],
): Base | undefined {
  try {
    return root.git && findBase(root.project, named);
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(`Cannot tell which memories are reviewed. ${error.message}`);
    return undefined;
  }
}

/** The settings as they would be with a commit's config.yaml. */
export async function settingsAt(root: Root, base: Pick<Base, "commit"> | undefined): Promise<Settings | undefined> {
  if (base === undefined) return undefined;
  const [config] = readFilesAt(root.project, base.commit, [projectPath(root, CONFIG_FILE)]);
  return (await resolveSettings(config, root.mainProject)).settings;
}

/** Git may change line ends on checkout, and an editor the encoding; neither changes what an agent reads. */
export function isSameText(first: Buffer | undefined, second: Buffer | undefined): boolean {
  if (first === undefined || second === undefined) return first === second;
  try {
    return first.equals(second) || toLf(decodeText(first, "")) === toLf(decodeText(second, ""));
  } catch {
    return false;
  }
}

/** Changes whenever the base may have moved. Undefined when it is named by an expression, which any ref might move. */
export function stampBase(root: Root, commonDir: string): string | undefined {
  const { base } = root.settings;
  if (!/^(?!.*(?:HEAD|\.\.))[\w./-]*$/.test(base)) return undefined;
  const statOf = (name: string): string => {
    const stats = statSync(join(commonDir, name), { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.ctimeNs}` : "";
  };
  const [remoteHead = ""] = USUAL_BASES;
  const named = base ? ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/", "refs/remotes/origin/"] : [];
  return ifPossible(() => {
    const target = statOf(remoteHead) && /^ref: (.+)/.exec(readFileSync(join(commonDir, remoteHead), "utf8"))?.[1];
    const found = [...USUAL_BASES, ...(target ? [target] : []), ...named.map((folder) => folder + base)];
    const refs = new Set([...found, ...found.map((ref) => ref.replace("/remotes/origin/", "/heads/"))]);
    return JSON.stringify([
      projectPath(root, ""),
      base,
      ...[...refs, "packed-refs", "reftable/tables.list"].map(statOf),
    ]);
  });
}
