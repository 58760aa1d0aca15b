import { MemrepoError } from "./errors.js";

const EDIT =
  "appliesTo bad body command dryRun good guardCommand guardEdit guardLanguage guardSyntax guardText guardUnless guardWith layer path summary supersedes tag title why";

/** The options of each method. A test holds this to the command line's flags. */
export const OPTIONS = {
  add: "alias appliesTo attribute bad category cite command dryRun evidence expires good guardCommand guardEdit guardLanguage guardSyntax guardText guardUnless guardWith keepBoth layer path relation supersedes tag title type",
  capture: "dryRun from restore session since",
  check: "all answers base brief candidates dryRun format history staged strict",
  config: "dryRun local user",
  connect: "dryRun local remove",
  connectUser: "dryRun remove",
  consolidate: "answers brief candidates dryRun rules",
  diff: "base format",
  distill: "agent answers background brief candidates dryRun rules",
  edit: EDIT,
  eject: "dryRun",
  embed: "dryRun layer",
  export: "check dryRun force remove",
  graph: "asOf depth format layer limit timeline",
  handoff: "blocked done dryRun next",
  import: "answers brief candidates dryRun encoding",
  inbox: `${EDIT} reason`,
  list: "agent category layer path status tag type",
  load: "agent budget command explain maxBytes path ring task",
  log: "limit",
  move: "appliesTo dryRun",
  persona: "dryRun",
  promote: "base dryRun here interactive notSecret pr reason reject signoff to",
  prune: "confirm dryRun yes",
  recall: "asOf budget",
  report: "open out private",
  retire: "dryRun reason",
  revalidate: "cite dryRun",
  search: "explain layer limit since status tag type until",
  setup: "cwd dryRun",
  stats: "commits since",
  status: "dismiss team",
  validate: "dryRun fix format policy profile strict",
};

/** The command line passes these to every method. */
const EVERYWHERE = ["root", "json"];

/** Gives the options back, unless one is unknown: a misspelt `dryRun` would write what the caller ruled out. */
export function known<Options>(method: keyof typeof OPTIONS, options: Options): Options {
  if (options !== undefined && !isOptions(options))
    throw new MemrepoError("invalid-option", `The options of ${method} must be an object. Nothing was done.`);
  const names = OPTIONS[method].split(" ");
  for (const [name, value] of Object.entries(options ?? {})) {
    if (value === undefined || names.includes(name) || EVERYWHERE.includes(name)) continue;
    const message = `${method} has no option "${name}"; it has ${names.join(", ")}. Nothing was done.`;
    throw new MemrepoError("invalid-option", message);
  }
  return options;
}

/** As on the command line: the arguments, of which any last ones may be left out, and then the options. */
export type Call<Args extends unknown[], Options> = Args extends [...infer Earlier, unknown]
  ? [...{ [At in keyof Args]: Args[At] | undefined }, options?: Options] | Call<Earlier, Options>
  : [options?: Options];

export function readCall<Args extends unknown[], Options>(
  method: keyof typeof OPTIONS,
  count: Args["length"],
  call: readonly unknown[],
): [Options, ...Partial<Args>] {
  const found = call.findIndex((value, at) => at === count || isOptions(value));
  const end = found < 0 ? call.length : found;
  const args = call.slice(0, end).map((value) => value ?? undefined) as Partial<Args>;
  return [known(method, (call[end] ?? {}) as Options), ...args];
}

function isOptions(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
