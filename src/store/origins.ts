import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { isInside, locateInside, realPath, relativePath } from "../text/paths.js";
import { DEFAULT_ROOT, MEMORIES, USER_ORIGIN } from "./layout.js";
import type { Root } from "./root.js";

/** A read-only root beneath the project's. */
export interface Origin {
  /** Its entry in `extends`, or `~/.agent-memory`. */
  name: string;
  dir: string;
  /** Its entry in `extends` and its files are the same on the base. Known only in a view. */
  reviewed?: boolean;
}

export interface Origins {
  origins: Origin[];
  /** One for each entry of `extends` that leads to no root, with the fix. */
  warnings: string[];
}

/** The roots that `extends` lists, each once. Their own `extends` is not followed. */
export function findExtended(root: Root): Origins {
  const origins: Origin[] = [];
  const warnings: string[] = [];
  for (const name of root.settings.extends) {
    const dir = locate(root, name);
    if (dir === undefined) warnings.push(`extends: "${name}" is left out. ${explainMissing(root, name)}`);
    else if (dir !== root.dir && origins.every((known) => known.dir !== dir)) origins.push({ name, dir });
  }
  return { origins, warnings };
}

/** The extended roots, and then the user's own. */
export function findOrigins(root: Root): Origins {
  const { origins, warnings } = findExtended(root);
  const own = join(homedir(), DEFAULT_ROOT);
  const dir = existsSync(join(own, MEMORIES)) ? realPath(own) : undefined;
  const isNew = dir !== undefined && dir !== root.dir && origins.every((known) => known.dir !== dir);
  return { origins: isNew ? [...origins, { name: USER_ORIGIN, dir }] : origins, warnings };
}

/** An entry is a folder of the project, a folder relative to the root, or an installed package. */
function candidatesFor({ project, dir }: Root, name: string): string[] {
  return [project, dir, join(project, "node_modules")].flatMap(
    (from) => locateInside(project, relativePath(project, join(from, name))) ?? [],
  );
}

function locate(root: Root, name: string): string | undefined {
  return candidatesFor(root, name)
    .flatMap((folder) => [folder, locateInside(root.project, join(folder, DEFAULT_ROOT)) ?? folder])
    .find((folder) => existsSync(join(folder, MEMORIES)));
}

function explainMissing(root: Root, name: string): string {
  const asTyped = /^[~/]|^[a-z]+:/i.test(name) ? undefined : realPath(join(root.project, name));
  const [existing] = candidatesFor(root, name).filter((folder) => existsSync(folder));
  if (existing === undefined && !(asTyped && isInside(root.project, asTyped))) {
    return "It lies outside the project; add it as a git submodule or a package.";
  }
  if (existsSync(join(root.project, ".gitmodules")) && !existsSync(join(existing ?? "", ".git"))) {
    return "If it is a submodule, run: git submodule update --init";
  }
  return existing
    ? `It has no ${MEMORIES}/ folder; check the path.`
    : "It is not there; check the path, or install the package.";
}
