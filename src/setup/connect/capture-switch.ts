import { rmSync } from "node:fs";
import { isMap, parseDocument } from "yaml";
import { editText } from "../../store/edit-fields.js";
import { CONFIG_FILE } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { userConfigFile } from "../../store/settings/resolve.js";
import { flattenSettings } from "../../store/settings/values.js";
import { writeWholeFile } from "../../store/whole-file.js";
import { readYaml } from "../../store/yaml/read.js";
import { toLf } from "../../text/encoding.js";
import { appendBlock, cutBlock } from "../../text/marked-block.js";
import { readIfPresent } from "../../text/paths.js";
import type { ConnectPlan } from "./draft.js";

export const CAPTURE = "capture.enabled";
const COMMENT = "# Turned on by memrepo connect.";
// The nested form is read without the YAML library, which hooks cannot afford; the dotted one fits beside a "capture:" key.
const FORMS = [["capture:", "  enabled: true"], [`${CAPTURE}: true`]];
const BLOCK = /^# Turned on by memrepo connect\.\s+capture(?::\s+|\.)enabled: true$(?!\s*\n[ \t]+\S)/m;

/** Turns capture on for the team, unless config.yaml has a word on it. Returns whether it did. */
export function addTeamCapture(draft: ConnectPlan): boolean {
  let isAdded = false;
  draft.edit(projectPath(draft.root, CONFIG_FILE), (text) => {
    if (setsCapture(text)) return text;
    const extended = FORMS.map((lines) => appendBlock(text, [COMMENT, ...lines])).find(setsCapture);
    isAdded = extended !== undefined;
    if (!isAdded)
      draft.warnings.add(`${CONFIG_FILE} cannot take more lines; run "memrepo config set ${CAPTURE} true".`);
    return extended ?? text;
  });
  return isAdded;
}

export function removeTeamCapture(draft: ConnectPlan): void {
  draft.edit(projectPath(draft.root, CONFIG_FILE), (text) => cutBlock(text, BLOCK));
}

function setsCapture(text: string): boolean {
  return flattenSettings(readYaml(toLf(text)).fields ?? {}).some(([name]) => name === CAPTURE);
}

/** Takes the setting out of the user's section for this project, unless they have turned it off since. */
export function removeOwnCapture(root: Root): void {
  const bytes = readIfPresent(userConfigFile());
  if (!bytes) return;
  const after = editText(bytes, (text, lineEnd) => {
    const document = parseDocument(toLf(text));
    const path = ["projects", root.mainProject, ...CAPTURE.split(".")];
    if (document.getIn(path) !== true) return text;
    const isEmpty = (node: unknown): boolean => isMap(node) && node.items.length === 0;
    do {
      document.deleteIn(path);
      path.pop();
    } while (path.length > 0 && isEmpty(document.getIn(path)));
    const rest = document.toString({ lineWidth: 0, flowCollectionPadding: false });
    return rest.replace(/(?:^|(?<=\n)\n?)\{\}\n$/, "").replaceAll("\n", lineEnd);
  });
  if (after.length === 0) rmSync(userConfigFile());
  else if (!after.equals(bytes)) writeWholeFile(userConfigFile(), after);
}
