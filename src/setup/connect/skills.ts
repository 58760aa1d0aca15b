import { folderTree } from "../../store/tree.js";
import { toLf } from "../../text/encoding.js";
import { shortHash } from "../../text/hash.js";
import { packagePath } from "../../text/package-files.js";
import { locateInside } from "../../text/paths.js";
import type { ConnectPlan, HostNeed } from "./draft.js";

type Files = Map<string, Buffer | undefined>;

export function skillsPart(path: string): HostNeed {
  return { kind: "skills", path, add: (draft) => sync(draft, path, true), remove: (draft) => sync(draft, path, false) };
}

/** Brings each skill to this release's files, or to none. A skill with an edited file is the user's, and stays whole. */
function sync(draft: ConnectPlan, path: string, isWanted: boolean): void {
  if (!locateInside(draft.root.project, path)) {
    if (isWanted) draft.warnings.add(`${path} leads out of the project, so no skill was copied there.`);
    return;
  }
  const { skills: hashes } = draft.receipt;
  for (const [skill, files] of knownSkills(draft, draft.realName(path))) {
    const isUntouched = ([file, shipped]: [string, Buffer | undefined]): boolean => {
      if (locateInside(draft.root.project, file) === undefined || draft.realName(file) !== file) return false;
      const present = draft.read(file);
      return !present || [hashes[file], shipped && hashOf(shipped)].includes(hashOf(present));
    };
    if (![...files].every(isUntouched)) {
      draft.warnings.add(`${skill} differs from what connect writes, so it was left as it is.`);
      continue;
    }
    for (const [file, shipped] of files) {
      const [present, wanted] = [draft.read(file), isWanted ? shipped : undefined];
      if ((present && hashOf(present)) !== (wanted && hashOf(wanted))) draft.write(file, wanted);
      draft.visited.add(file);
      if (wanted) hashes[file] = hashOf(wanted);
      else delete hashes[file];
    }
  }
}

/** The files of each shipped skill; those that only an earlier release wrote have no content. */
function knownSkills(draft: ConnectPlan, folder: string): Map<string, Files> {
  const shipped = folderTree(packagePath("skills"));
  const skills = new Map<string, Files>();
  for (const name of shipped.list("").files.filter((file) => file.includes("/"))) {
    const skill = `${folder}/${name.split("/")[0]}`;
    const earlier = Object.keys(draft.receipt.skills).filter((file) => file.startsWith(`${skill}/`));
    const files: Files = skills.get(skill) ?? new Map(earlier.map((file) => [file, undefined]));
    skills.set(skill, files.set(`${folder}/${name}`, shipped.read(name)));
  }
  return skills;
}

// Git may change line ends on checkout, which is no edit.
function hashOf(content: Buffer): string {
  return shortHash(toLf(content.toString()), 12);
}
