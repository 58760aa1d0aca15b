import { existsSync, statSync } from "node:fs";
import { findHost, HOSTS } from "../../agents/hosts/index.js";
import type { Agent } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { LIMITS } from "../../text/limits.js";
import { locateInside, readIfPresent } from "../../text/paths.js";
import { PROJECT_INSTALL } from "./commands.js";

export interface HostConnection {
  agent: Agent;
  connected: boolean;
  /** The host's settings files that call memrepo, relative to the project. */
  files: string[];
}

/** Which hosts' project settings run memrepo's hook. It parses nothing, so it is cheap. */
export function connectedHosts(root: Root): HostConnection[] {
  return HOSTS.toReversed().map(({ agent, connection: { hooksFile, localHooksFile, mcpFile } }) => {
    const hooks = [hooksFile, localHooksFile ?? hooksFile].filter((path) => mentions(root, path, "memrepo hook"));
    const servers = hooks.length > 0 && mcpFile && mentions(root, mcpFile, "memrepo") ? [mcpFile] : [];
    return { agent, connected: hooks.length > 0, files: [...new Set([...hooks, ...servers])] };
  });
}

/** The hooks files of a host that an earlier release wrote, and that lack an event of this one. */
export function outdatedHooks(root: Root, { agent, files }: HostConnection): string[] {
  const { hooksFile, localHooksFile, events } = findHost(agent).connection;
  const lacksEvent = (path: string): boolean =>
    Object.keys(events).some((event) => !mentions(root, path, `"${event}"`));
  return files.filter(
    (path) =>
      [hooksFile, localHooksFile].includes(path) &&
      mentions(root, path, `if [ -x ${PROJECT_INSTALL} ]`) &&
      (lacksEvent(path) || !mentions(root, path, "alias.memrepo")),
  );
}

function mentions(root: Root, path: string, words: string): boolean {
  const file = locateInside(root.project, path);
  if (!file || !existsSync(file) || !statSync(file).isFile() || statSync(file).size > LIMITS.anyFileBytes) return false;
  // Without its zeros, UTF-16 reads as ASCII.
  return String(readIfPresent(file)).replaceAll("\0", "").includes(words);
}
