import { join } from "node:path";
import { MemrepoError } from "../errors.js";
import { locateGit } from "../git/locate.js";
import { gitRecords, tryGit } from "../git/run.js";
import { realPath, relativePath } from "../paths.js";
import { layerOf, PERSONAL } from "./layout.js";
import { changedFile, type Plan } from "./plan.js";
import type { Root } from "./root.js";

/**
 * Refuses a plan that would put personal text where git could commit it. The first private write adds a rule to
 * `info/exclude`, so what remains is whatever beats that rule: a link, a tracked file, or a `!` pattern.
 */
export function assertPersonalIsIgnored(root: Root, plan: Plan): void {
  const written = plan.filter(({ place, path, after }) => place === "private" && after && layerOf(path) === "personal");
  if (written.length === 0) return;
  const base = realPath(root.privateDir) ?? root.privateDir;
  const linked = written.find((change) => layerOf(relativePath(base, changedFile(root, change))) !== "personal");
  if (linked) throw refusal(`${linked.path} leads out of it through a link`, "Put a real file or folder there");
  if (locateGit(base) === undefined) return;

  const paths = new Set(written.map(({ path }) => path));
  const tracked = gitRecords(base, ["-c", "core.fsmonitor=false", "ls-files", "-z", "--", PERSONAL]);
  const published = tracked.find((path) => paths.has(path));
  if (published) {
    throw refusal(`git tracks ${published}`, `Run: git rm -r --cached "${join(base, PERSONAL)}", and commit that`);
  }

  // Each match is four records: the file of rules, the line, the pattern and the path.
  const matches = tryGit(base, ["-c", "core.fsmonitor=false", "check-ignore", "--no-index", "-v", "-z", "--stdin"], {
    input: [...paths].join("\0"),
    env: { GIT_LITERAL_PATHSPECS: "0" },
  })?.split("\0");
  const at = matches?.findIndex((record, index) => index % 4 === 2 && record.startsWith("!")) ?? -1;
  if (matches && at !== -1) {
    const [file, line, pattern, path] = matches.slice(at - 2);
    throw refusal(`"${pattern}" at ${file}:${line} lets ${path} in`, `Remove that line, or narrow it`);
  }
}

function refusal(cause: string, fix: string): MemrepoError {
  const message = `Git does not ignore all of ${PERSONAL}: ${cause}. Nothing personal was written. ${fix}.`;
  return new MemrepoError("personal-not-ignored", message);
}
