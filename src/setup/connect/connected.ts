import { existsSync, statSync } from "node:fs";
import { HOSTS } from "../../agents/hosts/index.js";
import type { Agent } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { LIMITS } from "../../text/limits.js";
import { locateInside, readIfPresent } from "../../text/paths.js";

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

function mentions(root: Root, path: string, words: string): boolean {
  const file = locateInside(root.project, path);
  if (!file || !existsSync(file) || !statSync(file).isFile() || statSync(file).size > LIMITS.anyFileBytes) return false;
  // Without its zeros, UTF-16 reads as ASCII.
  return String(readIfPresent(file)).replaceAll("\0", "").includes(words);
}
