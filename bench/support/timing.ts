import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli/memrepo.cjs", import.meta.url));

export interface Timed {
  ms: number;
  stdout: string;
}

// Either can make Node itself start several times slower, which would flatter every ratio.
const SLOW_START = { NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

/** The wall time of one Node process. A process that fails is an error, never a fast run. */
export function timeProcess(args: readonly string[], options: { cwd?: string; input?: string } = {}): Timed {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    ...options,
    env: { ...process.env, ...SLOW_START },
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const ms = performance.now() - start;
  if (status !== 0)
    throw new Error(`node ${args.join(" ")} exited with ${status}: ${(stderr || stdout).slice(0, 1000)}`);
  return { ms, stdout };
}

/** The median time of `node -e 0`: the unit in which results compare across machines. */
export function timeBaseline(runs = 11): number {
  return median(Array.from({ length: runs }, () => timeProcess(["-e", "0"]).ms));
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Runs commands in turn with `node -e 0`, so that drift in the machine's speed hits all alike, and compares medians. */
export function compareProcesses<Name extends string>(
  commands: Record<Name, readonly string[]>,
  options: { cwd: string; input?: string },
  rounds = 21,
): { baseline: number; ratios: Record<Name, number> } {
  const all = [["-e", "0"], ...Object.values<readonly string[]>(commands)];
  const samples = Array.from({ length: rounds }, () => all.map((args) => timeProcess(args, options).ms));
  const [baseline = Number.NaN, ...medians] = all.map((_, at) => median(samples.map((round) => round[at] ?? 0)));
  const ratios = Object.keys(commands).map((name, at) => [name, (medians[at] ?? Number.NaN) / baseline]);
  return { baseline, ratios: Object.fromEntries(ratios) };
}

/** The peak resident memory of one Node process. */
export function peakMegabytes(args: readonly string[], cwd: string): number {
  const reporter = fileURLToPath(new URL("report-memory.cjs", import.meta.url));
  const { stdout } = timeProcess(["--require", reporter, ...args], { cwd });
  return Number(stdout.trimEnd().split("\n").at(-1)) / 1024;
}
