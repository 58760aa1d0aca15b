import type { MemoryFile } from "../../../store/memory-file.js";
import type { Root } from "../../../store/root.js";
import type { CompiledPolicy } from "../compile-policy.js";

/** A parsed file in `core`, `platform` or `learnings`. */
export type DurableFile = MemoryFile & Required<Pick<MemoryFile, "memory">>;

export interface Edit {
  /** What it does, for the result. */
  message: string;
  apply(bytes: Buffer): Buffer;
}

export interface MendedRoot {
  root: Root;
  policy: CompiledPolicy;
  files: readonly MemoryFile[];
  /** False when the rule is off or waived there, so that nothing is mended against the team's will. */
  hasFinding(path: string, rule: string): boolean;
}

/** Looks at the whole root once, and then gives each file's edits. */
export type Mender = (mended: MendedRoot) => (file: DurableFile) => Edit[];
