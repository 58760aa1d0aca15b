import type { RootProblem, RootRule } from "../rule.js";

const FAULTS: ReadonlyArray<[RegExp, string]> = [
  [/^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)/i, "it is the name of a device"],
  [/[<>:"\\|?*]|[^ -\uffff]/, 'it holds one of < > : " \\ | ? * or a control character'],
  [/[. ]$/, "it ends in a dot or a space"],
];

export const windowsName: RootRule = {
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
