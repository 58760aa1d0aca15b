/** A wrong call or unusable input. The CLI prints its message and exits with 2; any other error is a bug. */
export class MemrepoError extends Error {
  override readonly name = "MemrepoError";
  /** Stable and kebab-case, for programs. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** The code of an error from the operating system, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === "string" && /^E[A-Z]+$/.test(code) ? code : undefined;
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission is denied; check its owner and mode",
  EPERM: "the system does not permit it; check its owner and mode",
  EROFS: "the file system is read-only; use a writable copy",
  ENOSPC: "the disk is full; free some space and try again",
  EDQUOT: "the disk quota is used up; free some space and try again",
  EFBIG: "the file would be larger than the system allows",
  EIO: "the disk reports an error",
  EBUSY: "another program is using it; close that and try again",
  EMFILE: "too many files are open; raise the limit with ulimit -n",
  ENOENT: "it does not exist; check the path",
  EISDIR: "it is a folder where a file is expected",
  ENOTDIR: "a part of its path is a file where a folder is expected",
  EEXIST: "a file is in the way; move it aside",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long for the file system",
};

/** Turns a file system failure into a message for the user, and leaves other errors alone. */
export function explainSystemError(error: unknown): unknown {
  const cause = SYSTEM_CAUSES[systemCode(error) ?? ""];
  if (cause === undefined) return error;
  const { path = "a file" } = error as { path?: string };
  const isSandboxed =
    /^E(?:ROFS|ACCES|PERM)$/.test(systemCode(error) ?? "") && /\.git[\\/](?:.*[\\/])?memrepo(?:[\\/]|$)/.test(path);
  const advice = isSandboxed
    ? " If a sandbox keeps git's folder read-only, use memrepo's MCP tools, which run outside it."
    : "";
  return new MemrepoError("file-system", `Cannot use ${path}: ${cause}.${advice}`);
}

/** Runs some work on a file, so that a failure names it. The system's error names no file after a write, or a scratch one. */
export function withFileInErrors<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw systemCode(error) === undefined ? error : Object.assign(error as Error, { path });
  }
}

/** Checks an option against its allowed values. */
export function oneOf<const Value extends string>(name: string, value: string, allowed: readonly Value[]): Value {
  if (allowed.includes(value as Value)) return value as Value;
  throw new MemrepoError("invalid-option", `Unknown ${name} "${value}"; use one of: ${allowed.join(", ")}.`);
}

/** Checks a numeric option. */
export function wholeNumber(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new MemrepoError("invalid-option", `The ${name} must be a whole number ${range}, not ${value}.`);
}

/** For work that may be skipped, such as a cache's: undefined when the system or memrepo refuses it. A bug still throws. */
export function ifPossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCode(error) === undefined && !(error instanceof MemrepoError)) throw error;
    return undefined;
  }
}

const LEAST_LIKENESS = 0.4;

/** A sentence that offers the names closest to a mistyped one, or nothing. `keyOf` folds the ways to write a name. */
export function didYouMean(
  typed: string,
  names: Iterable<string>,
  { most = 1, keyOf = (name: string): string => name.toLowerCase() } = {},
): string {
  const key = keyOf(typed);
  const wanted = pairsOf(key);
  const near = [...new Set(names)]
    .map((name) => {
      const other = keyOf(name);
      const pairs = pairsOf(other);
      const shared = [...pairs].filter((pair) => wanted.has(pair)).length;
      return { name, likeness: (2 * shared) / (pairs.size + wanted.size) + (other.includes(key) ? 0.5 : 0) };
    })
    .filter(({ likeness }) => key !== "" && likeness >= LEAST_LIKENESS)
    .sort((first, second) => second.likeness - first.likeness)
    .slice(0, most);
  return near.length > 0 ? ` Did you mean ${near.map(({ name }) => `"${name}"`).join(", ")}?` : "";
}

function pairsOf(key: string): Set<string> {
  return new Set(Array.from({ length: key.length + 1 }, (_, at) => ` ${key} `.slice(at, at + 2)));
}
