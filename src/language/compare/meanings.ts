import { splitList } from "./vocabulary.js";

// Everything here is a term's key: a key of the vocabularies, an English stem or one CJK character.

/** Where a rule applies. Rules for different scopes never conflict. */
export const SCOPES = new Set(
  splitList(`prod, dev, staging, testenv, local, ci, sandbox, preview, qa, frontend, backend, mobil, desktop, web, ios,
    android, window, linux, maco, test, unit, integr, e2e, admin, legaci`),
);

/** Words that narrow or take back what came before them. */
export const LIMIT_WORDS = new Set(
  splitList("only, except, unless, until, while, dure, condition, sometimes, optional"),
);

/** Words whose object matters: "before deploying" is not "deploying before". */
export const RELATIONS = new Set(splitList("before, after, from, until, without, than, except, unless, above, below"));

/** Verbs that announce a new value, after which "from" names the old one. */
export const CHANGES = new Set(
  splitList("changed, move, migrat, increase, decrease, upgrad, downgrad, extend, shorten"),
);

/** Words that can frame any value, so they say nothing about which attribute is meant. */
export const FRAMES = new Set([
  ...CHANGES,
  ...splitList("may, only, default, version, size, day, time, set, everi, after, threshold, budget, code, 每"),
]);

/** Ways to say how long something lives. */
export const LIFETIMES = new Set(splitList("expire, valid, last, ttl, lifetim, expiri, retent"));

/** Words that a paraphrase adds or drops without saying more or less. */
export const VAGUE_WORDS = new Set(
  splitList("appear, defin, specifi, declar, follow, appli, provid, set, trigger, then, file, code, team, 下, 上"),
);

/** Verbs that the rest of a statement implies: "(write) tests with pytest". */
export const PLAIN_ACTIONS = new Set(splitList("write, send, make, pass, print, implement"));

/** Nouns that only say what kind of thing the name before them is: "the main branch", "JSON format". */
export const CATEGORIES = new Set(
  splitList("branch, format, header, lib, pkg, tool, command, dir, flag, attribut, column, field, var, env, framework"),
);

/** Verbs that Chinese, Japanese and Korean put on either side of their object. */
export const ACTIONS = new Set(
  splitList("merge, commit, deploy, release, edit, delete, review, install, send, push, check, approve, print, redact"),
);

/** Nouns that add nothing to the noun before them: "network calls", "the token's value". */
export const EMPTY_HEADS = new Set(splitList("call, element, valu, content, process, step, stuff, thing, 类, 值"));

/** Words that bound a number, by the side they bound it on. */
export const BOUNDS = new Map(Object.entries({ max: "upper", below: "upper", min: "lower", above: "lower" }));

/** What can be said of many values at once: that one version is supported says nothing of another. */
export const INCLUSIVE = new Set(splitList("support, deprec, accept, avail, compat, may, unsupport, obsolet"));

const OPPOSITE_PAIRS = `enable disable, before after, above below, max min, manual auto, sync async, public privat,
  intern extern, ascend descend, asc desc, first last, accept reject, may deni, may block, show hide, visibl hidden,
  open close,  start stop, upper lower, uppercas lowercas, absolut relat, strict loos, parallel serial,
  parallel sequenti, mutabl immut, eager lazi, soft hard, singular plural, oldest newest, increase decrease, up down,
  client server, top bottom, left right, 升 降, 昇 降, 大 小, 软 硬, 单 复, 串 并, 上 下, 内 外, 公 私, 开 关`;

const OPPOSITES = new Set(splitList(OPPOSITE_PAIRS));
const NEGATIVE_PREFIXES = ["un", "non", "dis", "in"];

export function areOpposites(a: string, b: string): boolean {
  if (OPPOSITES.has(`${a} ${b}`) || OPPOSITES.has(`${b} ${a}`)) return true;
  return NEGATIVE_PREFIXES.some((prefix) => a === prefix + b || b === prefix + a);
}
