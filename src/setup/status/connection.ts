import { existsSync } from "node:fs";
import { join } from "node:path";
import { findHost } from "../../agents/hosts/index.js";
import { AGENTS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { asList } from "../../text/list.js";
import { isInstalled, NOT_INSTALLED } from "../connect/commands.js";
import type { HostConnection } from "../connect/connected.js";
import { outdatedHooks } from "../connect/connected.js";
import { readReceipt } from "../connect/receipt.js";
import type { StatusProblem } from "./result.js";

/** What keeps the connected hosts from getting all that this release gives. */
export function connectionProblems(root: Root, hosts: readonly HostConnection[]): StatusProblem[] {
  const problems = hosts.flatMap((host) =>
    outdatedHooks(root, host).map((path): StatusProblem => {
      const isLocal =
        path === findHost(host.agent).connection.localHooksFile || readReceipt(root, true).excluded.includes(path);
      const message = `${path} is from an earlier release, so files and commands bring ${host.agent} no rules, and guards do not act.`;
      return { kind: "connection", message, fix: `memrepo connect ${host.agent}${isLocal ? " --local" : ""}` };
    }),
  );
  const ofTeam = readReceipt(root, false).hosts;
  for (const agent of AGENTS.filter((name) => ofTeam.includes(name))) {
    const { hooksFile, mcpFile = hooksFile } = findHost(agent).connection;
    const missing = asList([hooksFile, mcpFile]).filter((path) => !existsSync(join(root.project, path)));
    const message = `The team connected ${agent}, but this clone lacks ${missing.join(" and ")}. Git may ignore it.`;
    if (missing.length > 0) problems.push({ kind: "connection", message, fix: `memrepo connect ${agent}` });
  }
  if (hosts.some(({ connected }) => connected) && !isInstalled(root))
    problems.push({
      kind: "connection",
      message: NOT_INSTALLED,
      fix: "npm install --global <memrepo's package file or git URL>",
    });
  return problems;
}
