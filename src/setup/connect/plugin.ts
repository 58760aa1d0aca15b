import type { Root } from "../../store/root.js";
import { readPackageFile } from "../../text/package-files.js";
import { hookArguments, isOurCommand, serverCommand } from "./commands.js";
import type { ConnectPlan, HostNeed } from "./draft.js";

/** A host's plugin script. A file of that name that the user wrote is left alone. */
export function pluginPart(path: string): HostNeed {
  const change = (draft: ConnectPlan, wanted: string): void =>
    draft.edit(path, (text, lineEnd) => {
      if (text === "" || isOurCommand(text)) return wanted.replaceAll("\n", lineEnd);
      draft.warnings.add(`${path} is not what connect writes, so it was left as it is.`);
      return text;
    });
  return {
    kind: "hooks",
    path,
    add: (draft) => change(draft, renderPlugin(draft.root)),
    remove: (draft) => change(draft, ""),
  };
}

function renderPlugin(root: Root): string {
  const { command, args } = serverCommand(root);
  return readPackageFile("templates/opencode-plugin.js")
    .replace('["{{hook}}"]', () => JSON.stringify(hookArguments(root)))
    .replace('["{{server}}"]', () => JSON.stringify([command, ...args]));
}
