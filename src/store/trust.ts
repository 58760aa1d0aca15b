import { readFileSync, writeFileSync } from "node:fs";
import { ifPossible, MemrepoError } from "../text/errors.js";
import { type Base, findBase, requireBase, resolveCommit } from "./git/base.js";
import { readBlobs } from "./git/objects.js";
import { tryGit } from "./git/run.js";
import { CONFIG_FILE, SIDECAR } from "./layout.js";
import { PRIVATE_FILE_MODE, preparePrivateFile, privateFile } from "./private/places.js";
import { findReviewedBase, stampBase } from "./reviewed.js";
import { projectPath, type Root } from "./root.js";
import { resolveSettings } from "./settings/resolve.js";

/** The answer "all" is stored as the inodes and times of git's own files. It is no cache: it decides when git fails. */
const LAST_ANSWER = `${SIDECAR}/indexes/trust`;
const STRICT = "reviewed";

/**
 * The base, if `trust: reviewed` holds. A branch can tighten the base's setting, but not loosen it.
 * Asking git costs a third of a search, so the answer "all" is kept until the base moves.
 */
export async function findStrictBase(root: Root): Promise<Base | undefined> {
  if (!root.git) return undefined;
  const last = ifPossible(() => readFileSync(privateFile(root, LAST_ANSWER), "utf8"));
  const stamp = stampBase(root, root.git.commonDir);
  if (root.settings.trust !== STRICT && stamp !== undefined && last === stamp) return undefined;
  try {
    const base = await askGit(root);
    const answer = root.settings.trust === STRICT ? (last ?? "") : base ? STRICT : (stamp ?? "");
    if (answer !== last)
      ifPossible(() => writeFileSync(preparePrivateFile(root, LAST_ANSWER), answer, { mode: PRIVATE_FILE_MODE }));
    return base;
  } catch (error) {
    if (!(error instanceof MemrepoError && error.code.startsWith("git-"))) throw error;
    if (root.settings.trust !== STRICT && last !== STRICT) return undefined;
    throw new MemrepoError(
      error.code,
      `trust is reviewed and the base cannot be read, so nothing loads. ${error.message}`,
    );
  }
}

async function askGit(root: Root): Promise<Base | undefined> {
  const { project, settings } = root;
  const usual = findBase(project, undefined);
  const own = settings.base ? findReviewedBase(root) : usual;
  // A branch could name itself as the base, so the default branch is asked first.
  for (const base of new Set([root.settingSources.base === "project" ? usual : own, own])) {
    const named = base && (await readStrictSetting(root, base));
    if (named !== undefined) return base === usual ? requireBase(project, named.base) : base;
  }
  if (settings.trust !== STRICT) return undefined;
  return own ?? (resolveCommit(project, "HEAD") ? requireBase(project, settings.base) : undefined);
}

/** The settings with which a commit asks for review. A root that is new here answers to every root there. */
async function readStrictSetting(root: Root, base: Base): Promise<{ base: string } | undefined> {
  const [config] = readBlobs(root.project, [`${base.commit}:${projectPath(root, CONFIG_FILE)}`]);
  const search = ["grep", "-z", "-l", "-F", STRICT, base.commit, "--", `*${CONFIG_FILE}`];
  const others = config ? "" : tryGit(root.project, search, { env: { GIT_LITERAL_PATHSPECS: "0" } });
  for (const each of config ? [config] : readBlobs(root.project, others?.split("\0").filter(Boolean) ?? [])) {
    const { settings } = await resolveSettings(each, root.mainProject);
    if (settings.trust === STRICT) return settings;
  }
  return undefined;
}
