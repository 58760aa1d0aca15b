import { HOSTS } from "../../agents/hosts/index.js";
import { locateInside } from "../../text/paths.js";
import type { ConnectPlan, HostNeed } from "./draft.js";
import { hooksPart } from "./hooks.js";
import { pluginPart } from "./plugin.js";
import { pointerPart } from "./pointer.js";
import type { Receipt, Target } from "./receipt.js";
import { serverPart } from "./server.js";
import { skillsPart } from "./skills.js";

export function addParts(draft: ConnectPlan, targets: readonly Target[]): void {
  for (const part of partsOf(targets, draft.isLocal)) part.add(draft);
}

/** Leaves what another host still uses. `other` is the local receipt if the draft has the team's, and the reverse. */
export function removeParts(draft: ConnectPlan, targets: readonly Target[], other: Receipt): void {
  const { root, isLocal, receipt } = draft;
  const ofOther = partsOf(other.hosts, !isLocal).filter(({ path }) => isLocal || !draft.isTracked(path));
  const keyOf = ({ kind, path }: HostNeed): string => `${kind} ${locateInside(root.project, path) ?? path}`;
  const needed = new Set([...partsOf(receipt.hosts, isLocal), ...ofOther].map(keyOf));
  for (const part of partsOf(targets, isLocal).reverse()) if (!needed.has(keyOf(part))) part.remove(draft);
}

function partsOf(targets: readonly Target[], isLocal: boolean): HostNeed[] {
  return targets.flatMap((target) => {
    const connection = HOSTS.find(({ agent }) => agent === target)?.connection;
    if (!connection) return [pointerPart];
    const hooksFile = (isLocal && connection.localHooksFile) || connection.hooksFile;
    const { layout, mcpFile, server, skillsFolder } = connection;
    const hooks = layout === "plugin" ? pluginPart(hooksFile) : hooksPart(connection, hooksFile);
    return [hooks, ...(mcpFile ? [serverPart(mcpFile, server)] : []), skillsPart(skillsFolder)];
  });
}
