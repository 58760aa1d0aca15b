// Glob libraries compile to a regular expression, and one such as *a*a*a*a*a*a*a*a*b then backtracks for hours.
// This follows every way of matching at once, in time proportional to the glob's length times the path's.

const TOKEN =
  /\\.|\[(?:[!^]?[^[\]/]{1,100})\]|\{[^{},]\.\.[^{},]\}|(?<=^|[/{,])\*\*(?:\/|(?=$|[,}]))|\/\*\*(?=$|[,}])|./gsu;

/** The offsets in a path, counted in characters, up to which it may have been matched. */
type Offsets = ReadonlySet<number>;

/** Knows `*`, `**`, `?`, `[a-z]`, `[!a]`, `{a,b}`, `{1..3}` and `\`. Anything else stands for itself. */
export function matchesGlob(glob: string, path: string): boolean {
  const characters = [...path];
  const tokens = glob.match(TOKEN) ?? [];
  const punctuation = findChoices(tokens);
  const open: Array<{ start: Offsets; ends: Offsets }> = [];
  let reach: Offsets = new Set([0]);
  for (const [index, token] of tokens.entries()) {
    const choice = open.at(-1);
    if (!punctuation.has(index)) reach = advance(reach, token, characters);
    else if (token === "{" || choice === undefined) open.push({ start: reach, ends: new Set() });
    else {
      choice.ends = new Set([...choice.ends, ...reach]);
      reach = token === "," ? choice.start : choice.ends;
      if (token === "}") open.pop();
    }
  }
  return reach.has(characters.length);
}

/** The indexes of the braces and commas that offer a choice. Others, as in `{{name}}`, are part of a name. */
function findChoices(tokens: readonly string[]): Set<number> {
  const open: number[][] = [];
  const closed: number[][] = [];
  for (const [index, token] of tokens.entries()) {
    if (token === "{") open.push([]);
    if (token === "{" || token === "," || token === "}") open.at(-1)?.push(index);
    if (token === "}") closed.push(open.pop() ?? []);
  }
  return new Set(closed.filter((marks) => marks.length > 2).flat());
}

function advance(reach: Offsets, token: string, path: readonly string[]): Offsets {
  const next = new Set<number>();
  if (/^\/?\*/.test(token)) return reach.size === 0 ? next : afterStars(reach, token, path);
  const literal = [...(token.length > 1 ? token.replace(/^\\/, "") : token)];
  for (const at of reach) {
    // A class is also a name, as in app/[id]/page.tsx.
    if (literal.every((character, step) => path[at + step] === character)) next.add(at + literal.length);
    const character = path[at];
    if (character !== undefined && character !== "/" && isOneOf(token, character)) next.add(at + 1);
  }
  return next;
}

function afterStars(reach: Offsets, token: string, path: readonly string[]): Offsets {
  const next = new Set<number>();
  const staysInFolder = token !== "**" && !token.includes("/");
  let isRunning = false;
  for (let at = 0; at <= path.length; at++) {
    if (reach.has(at) || (isRunning && (token !== "**/" || path[at - 1] === "/"))) next.add(at);
    if (reach.has(at) && (token !== "/**" || path[at] === "/")) isRunning = true;
    if (staysInFolder && path[at] === "/") isRunning = false;
  }
  return next;
}

function isOneOf(token: string, character: string): boolean {
  if (token === "?") return true;
  const [, negation, members = ""] = /^\[([!^]?)(.+)\]$/su.exec(token.replace(/^\{(.)\.\.(.)\}$/su, "[$1-$2]")) ?? [];
  const isMember = [...members.matchAll(/(.)(?:-(.))?/gsu)].some(
    ([, first = "", last = first]) => first <= character && character <= last,
  );
  return negation ? !isMember : isMember;
}

const MOST_EXPANSIONS = 100;

/** `*.{ts,tsx}` as `*.ts` and `*.tsx`, for the hosts that divide a list of globs at every comma. Too many become their folder. */
export function expandBraces(glob: string): string[] {
  const done: string[] = [];
  for (const pending = [glob]; pending.length > 0; ) {
    if (done.length + pending.length > MOST_EXPANSIONS) return [glob.replace(/[^/{]*\{.*/s, "**")];
    const next = pending.shift() as string;
    const [, head, choices, tail] = /^(.*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(next) ?? [];
    if (choices === undefined) done.push(next);
    else pending.unshift(...choices.split(",").map((choice) => head + choice + tail));
  }
  return done;
}
