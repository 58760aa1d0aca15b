import { MemrepoError } from "./errors.js";

/** The options of each method. A test holds this to the command line's flags. */
export const OPTIONS = {
  add: "alias appliesTo attribute bad category cite command dryRun evidence expires good guardCommand guardEdit guardText guardUnless keepBoth layer path relation supersedes tag title type",
  capture: "dryRun from restore session since",
  check: "all base format staged strict",
  config: "dryRun local user",
  connect: "dryRun local remove",
  consolidate: "dryRun rules",
  diff: "base format",
  distill: "agent answers background brief candidates dryRun rules",
  eject: "dryRun",
  embed: "dryRun layer",
  export: "check dryRun force remove",
  graph: "asOf depth format layer limit timeline",
  handoff: "blocked done dryRun next",
  import: "dryRun encoding",
  inbox:
    "appliesTo bad body command dryRun good guardCommand guardEdit guardText guardUnless layer path reason summary supersedes title",
  list: "category layer path status tag type",
  load: "agent budget command explain maxBytes path ring task",
  log: "limit",
  move: "appliesTo dryRun",
  persona: "dryRun",
  promote: "base dryRun here interactive pr reason reject signoff",
  prune: "confirm dryRun yes",
  recall: "asOf budget",
  report: "open out private",
  retire: "dryRun reason",
  revalidate: "cite dryRun",
  search: "explain layer limit since status tag type until",
  setup: "cwd dryRun",
  stats: "commits since",
  validate: "dryRun fix format policy profile strict",
};

/** The command line passes these to every method. */
const EVERYWHERE = ["root", "json"];
/** A misspelling of one of these would write what the caller ruled out. */
const RESTRAINS = /^(?:dry|reject|check|local|here|remove|layer|private)/i;

/** Runs a call unless a misspelt option makes that unsafe. Any other unknown option is named in the result's warnings. */
export async function withOptions<Result extends object>(
  method: keyof typeof OPTIONS,
  options: unknown,
  call: () => Promise<Result>,
): Promise<Result> {
  if (options !== undefined && (typeof options !== "object" || Array.isArray(options)))
    throw new MemrepoError("invalid-option", `The options of ${method} must be an object. Nothing was done.`);
  const known = OPTIONS[method].split(" ");
  const unknown = Object.entries(options ?? {}).flatMap(([name, value]) =>
    value === undefined || known.includes(name) || EVERYWHERE.includes(name) ? [] : name,
  );
  const describe = (name: string): string => `${method} has no option "${name}"; it has ${known.join(", ")}.`;
  const unsafe = known.includes("dryRun") ? unknown.find((name) => RESTRAINS.test(name)) : undefined;
  if (unsafe) throw new MemrepoError("invalid-option", `${describe(unsafe)} Nothing was done.`);
  const result = await call();
  const { warnings = [] } = result as { warnings?: string[] };
  return unknown.length === 0 ? result : { ...result, warnings: [...warnings, ...unknown.map(describe)] };
}
