import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { LAYER_FOLDERS, type Profile, SIDECAR, TRACKED_LAYERS } from "../../../store/layout.js";
import type { RootProblem, RootRule } from "../rule.js";

const MINIMAL = TRACKED_LAYERS.map((layer) => LAYER_FOLDERS[layer]);
const FOLDERS: Record<Profile, string[]> = {
  minimal: MINIMAL,
  full: [...MINIMAL, `${SIDECAR}/policies`],
};

export const missingFolder: RootRule = {
  id: "missing-folder",
  description:
    "The root has the folders of its profile: the four below `memories/`, and for `full` also `memory-sidecar/policies/`.",
  severity: "error",
  passing: { "config.yaml": "profile: minimal\n", "memory-sidecar": null },
  failing: { "config.yaml": "profile: full\n", "memory-sidecar/policies": null },
  checkRoot: ({ root, profile }): RootProblem[] =>
    FOLDERS[profile]
      .filter((path) => !isFolder(join(root.dir, path)))
      .map((path) => ({
        path,
        message: `The profile ${profile} needs this folder. Add it with a README.md, since git keeps no empty folder; memrepo init does that.`,
      })),
};

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
