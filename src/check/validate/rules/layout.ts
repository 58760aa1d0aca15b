import { join } from "node:path";
import { describeRingZeroCost, ringZeroRules, wholeSize } from "../../../read/load/ring-zero.js";
import { AGENTS, CONFIG_FILE, LAYER_FOLDERS, type Profile, SIDECAR, TRACKED_LAYERS } from "../../../store/layout.js";
import { findExtended } from "../../../store/origins.js";
import { locateValue } from "../../../store/yaml/read.js";
import { isFolder } from "../../../text/paths.js";
import { currentMemories } from "../memories.js";
import type { Severity } from "../result.js";
import { type CheckedRoot, type FileRule, memoryWith, type Problem, type RootProblem, type RootRule } from "../rule.js";

const invalidConfig: RootRule = {
  id: "invalid-config",
  description:
    "`config.yaml` is valid YAML and each setting has a usable value. Otherwise most commands refuse to run.",
  severity: "error",
  passing: { "config.yaml": "profile: full\n" },
  failing: { "config.yaml": "profile: large\n" },
  checkRoot: (checked): RootProblem[] => configProblems(checked, "error"),
};

const ignoredSetting: RootRule = {
  id: "ignored-setting",
  description: "`config.yaml` holds no setting that is unknown, or that only a user may set.",
  severity: "warning",
  passing: { "config.yaml": "owner: payments\n" },
  failing: { "config.yaml": "onwer: payments\n" },
  checkRoot: (checked): RootProblem[] => configProblems(checked, "warning"),
};

/** The problems of one severity that reading the root's config.yaml turned up. */
function configProblems({ root, files }: CheckedRoot, severity: Severity): RootProblem[] {
  const text = files.get(CONFIG_FILE)?.text ?? "";
  return root.settingProblems
    .filter((problem) => problem.source === "project" && problem.severity === severity)
    .map(({ name = "", line, message }) => ({
      path: CONFIG_FILE,
      message,
      at: line === undefined ? (locateValue(text, [name]) ?? locateValue(text, name.split("."))) : { line, column: 1 },
    }));
}

const missingExtends: RootRule = {
  id: "missing-extends",
  description: "Every entry of `extends` leads to a memory root inside the project.",
  severity: "warning",
  passing: { "config.yaml": "extends: [shared]\n", "shared/memories/core/README.md": "# Core\n" },
  failing: { "config.yaml": "extends: [shared]\n" },
  checkRoot: ({ root }): RootProblem[] =>
    findExtended(root).warnings.map((message) => ({ path: CONFIG_FILE, message })),
};

const MINIMAL = TRACKED_LAYERS.map((layer) => LAYER_FOLDERS[layer]);
const FOLDERS: Record<Profile, string[]> = {
  minimal: MINIMAL,
  full: [...MINIMAL, `${SIDECAR}/policies`],
};

const missingFolder: RootRule = {
  id: "missing-folder",
  description:
    "The root has the folders of its profile: the four below `memories/`, and for `full` also `memory-sidecar/policies/`.",
  severity: "error",
  passing: { "config.yaml": "profile: minimal\n", "memory-sidecar": null },
  failing: { "config.yaml": "profile: full\n", "memory-sidecar/policies": null },
  checkRoot: ({ root, profile }): RootProblem[] =>
    FOLDERS[profile]
      .filter((path) => !isFolder(join(root.dir, path)))
      .map((path) => ({
        path,
        message: `The profile ${profile} needs this folder. Add it with a README.md, since git keeps no empty folder; memrepo init does that.`,
      })),
};

const unreadableFile: FileRule = {
  id: "unreadable-file",
  description:
    "Every Markdown file can be read: UTF-8 or UTF-16, within the size limit, inside the root, and with frontmatter that is closed and valid YAML. Other commands skip a file that is not. Frontmatter of over 20,000 characters is reported too.",
  severity: "error",
  passing: memoryWith('title: "Fix: retry loop"'),
  failing: memoryWith("title: Fix: retry loop"),
  checkFile: ({ problem }): Problem[] => (problem ? [{ at: problem, message: problem.message }] : []),
};

const CACHE = { "memories/rollout_summaries/cache.md": "We cleared the cache.\n" };

const nameClash: RootRule = {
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

const FAULTS: ReadonlyArray<[RegExp, string]> = [
  [/^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)/i, "it is the name of a device"],
  [/[<>:"\\|?*]|[^ -\uffff]/, 'it holds one of < > : " \\ | ? * or a control character'],
  [/[. ]$/, "it ends in a dot or a space"],
];

const windowsName: RootRule = {
  id: "windows-name",
  description: "Every file and folder has a name that Windows can check out.",
  severity: "error",
  passing: { "memories/rollout_summaries/aux-services.md": "We moved the helper services.\n" },
  failing: { "memories/rollout_summaries/aux.md": "We moved the helper services.\n" },
  checkRoot: ({ listing }): RootProblem[] =>
    listing.entries.flatMap((path) => {
      const name = path.slice(path.lastIndexOf("/") + 1);
      const fault = FAULTS.find(([pattern]) => pattern.test(name));
      return fault ? { path, message: `Windows cannot check out this name: ${fault[1]}. Rename it.` } : [];
    }),
};

const RULE = { "memories/core/tests.md": { header: ["layer: core", "summary: Start a bug fix with a failing test."] } };

const ringZeroBudget: RootRule = {
  id: "ring-zero-budget",
  description:
    "For every agent, the rules of Ring 0 fit `budget.ring0` (tokens) and `budget.bytes`. More is still given, and costs every session. The finding is on the largest rule.",
  severity: "warning",
  passing: RULE,
  failing: { ...RULE, "config.yaml": "budget:\n  ring0: 5\n" },
  checkRoot(checked): RootProblem[] {
    const active = currentMemories(checked);
    const rings = AGENTS.map((agent) => ringZeroRules(active, agent)).map((rules) => ({
      rules,
      size: wholeSize(rules),
    }));
    const { rules, size } = rings.reduce((most, ring) => (ring.size.tokens > most.size.tokens ? ring : most));
    const message = describeRingZeroCost(size, checked.root.settings);
    const [largest] = rules.filter(({ origin }) => !origin).sort((a, b) => b.full.length - a.full.length);
    return message ? [{ path: largest?.path ?? CONFIG_FILE, message }] : [];
  },
};

export const LAYOUT_RULES = [
  invalidConfig,
  ignoredSetting,
  missingExtends,
  missingFolder,
  unreadableFile,
  nameClash,
  windowsName,
  ringZeroBudget,
];
