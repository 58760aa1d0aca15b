import type { Root } from "../../store/root.js";
import { shorten } from "../../text/lines.js";
import { type HostConnection, isInstalled, NOT_INSTALLED } from "../connect/commands.js";
import { filesBehind } from "../connect/connect.js";
import { readReceipt } from "../connect/draft.js";
import type { StatusProblem } from "./result.js";

/** What keeps the connected hosts from getting all that this release gives. */
export function connectionProblems(root: Root, hosts: readonly HostConnection[]): StatusProblem[] {
  const problems = [false, true].flatMap((isLocal) =>
    readReceipt(root, isLocal).hosts.flatMap((host): StatusProblem[] => {
      const behind = filesBehind(root, host, isLocal);
      const missing = behind.filter(({ before, path }) => !before && !path.includes("/skills/"));
      const names = shorten((missing[0] ? missing : behind).map(({ path }) => path).join(" and "), 200);
      const message = missing[0]
        ? `${isLocal ? "You" : "The team"} connected ${host}, but this clone lacks ${names}. Git may ignore it.`
        : `What connects ${host} is from an earlier release, or was changed: ${names}.`;
      const fix = `memrepo connect ${host}${isLocal ? " --local" : ""}`;
      return behind[0] ? [{ kind: "connection", message, fix }] : [];
    }),
  );
  if (hosts.some(({ connected }) => connected) && !isInstalled(root))
    problems.push({
      kind: "connection",
      message: NOT_INSTALLED,
      fix: "npm install --global <memrepo's package file or git URL>",
    });
  return problems;
}
