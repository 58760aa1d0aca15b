import { isGram, tokenize } from "../../search/tokenize.js";
import { AGENTS, DURABLE_LAYERS } from "../../store/layout.js";
import type { Draft } from "../../store/memory/draft.js";
import { ENTITY, tidyDetails } from "../../store/memory/entity.js";
import { type Root, toProjectPath } from "../../store/root.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { toHeadline, toTitle } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { type TriggerOptions, toTriggers } from "../add/details.js";

/** For a memory and for a candidate. What is left out stays as it is. An empty body or list clears it. */
export interface EditOptions extends TriggerOptions {
  summary?: string;
  title?: string;
  body?: string;
  /** Why it holds. It takes the place of the evidence. */
  why?: string;
  tag?: List;
  layer?: "core" | "platform" | "learnings" | "personal";
  /** An agent, or `all`. */
  appliesTo?: string;
  /** Globs, relative to the project. */
  path?: List;
  /** The ids of the memories that it replaces. */
  supersedes?: List;
  dryRun?: boolean;
}

export interface Rewording {
  draft: Draft;
  why: string;
  /** Why it cannot be taken: fields that a person must give anew. */
  reasons: string[];
  holdsRemoved(text: string): boolean;
}

/** What an edit takes out of the summary stays nowhere else. Labels are made afresh, and prose is left to its author. */
export function reword(root: Root, old: Draft, oldWhy: string, options: EditOptions): Rewording {
  if (options.summary?.trim() === "")
    throw new MemrepoError("empty-text", "The summary is empty. Reject a candidate, or retire a memory, to drop it.");
  const { summary, body: overflow } =
    options.summary === undefined ? { summary: old.summary, body: "" } : toHeadline(options.summary.toWellFormed());
  const [holdsRemoved, holdsName] = findRemoved(old.summary, `${summary}\n${overflow}`);
  const renew = (text: string): string => text.replaceAll(old.summary, () => summary);
  const isOwnTitle = old.type === ENTITY || (old.title !== toTitle(old.summary) && !holdsRemoved(old.title));
  const why = options.why === undefined ? renew(oldWhy) : oneLine(options.why);
  const { aliases = [], attributes = {} } = old.details ?? {};
  const draft: Draft = {
    ...old,
    summary,
    title: oneLine(options.title ?? (isOwnTitle ? old.title : "")) || toTitle(summary),
    body: [overflow, toLf(options.body ?? renew(old.body))].filter(Boolean).join("\n\n"),
    evidence: options.why === undefined ? old.evidence.map(renew) : [why],
    tags: asList(options.tag ?? old.tags.filter((tag) => !holdsRemoved(tag))).map(oneLine),
    layer: options.layer === undefined ? old.layer : oneOf("layer", options.layer, [...DURABLE_LAYERS, "personal"]),
    appliesTo: options.appliesTo === undefined ? old.appliesTo : oneOf("agent", options.appliesTo, ["all", ...AGENTS]),
    paths: options.path === undefined ? old.paths : asList(options.path).map((path) => toProjectPath(root, path)),
    ...toTriggers(root, options, old),
  };
  draft.details &&= tidyDetails({
    ...old.details,
    aliases: aliases.filter((alias) => !holdsName(alias)),
    attributes: Object.fromEntries(Object.entries(attributes).filter(([, value]) => !holdsName(value))),
  });
  const { command, text, syntax, with: guardWith, edit, unless, bad, good } = draft.guard ?? {};
  const prose = { title: draft.title, body: draft.body, why: [why, ...draft.evidence] };
  const guardSyntax = syntax && JSON.stringify(syntax);
  const guard = {
    guardCommand: command,
    guardText: text,
    guardSyntax,
    guardWith,
    guardEdit: edit,
    guardUnless: unless,
    bad,
    good,
  };
  const stale = Object.entries({ ...prose, path: draft.paths, command: draft.commands, ...guard })
    .filter(
      ([name, value]) =>
        !options[name as keyof EditOptions] && asList(value).some(name in prose ? holdsRemoved : holdsName),
    )
    .map(([name]) => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`);
  const reason = `Words that you took out of the summary are still elsewhere in it. Also give ${stale.join(" and ")}: the new text, or the same to keep it.`;
  return { draft, why, reasons: stale.length > 0 ? [reason] : [], holdsRemoved };
}

/** An edit that drops more terms than this says the same in other words, so only its names and numbers count. */
const MOST_TERMS_CUT = 4;
const NAME_OR_NUMBER = /[!-~]*[A-Z\d][!-~]*|\p{Lu}\p{L}*|[\p{Lo}ー]+/gu;

/** Two tests of a text: whether it holds words that only the old summary had, and whether it holds such a name or number. */
function findRemoved(old: string, now: string): [(text: string) => boolean, (text: string) => boolean] {
  const kept = new Set(tokenize(now));
  const removedFrom = (text: string): string[] =>
    tokenize(text).filter((term) => !kept.has(term) && !(isGram(term) && term.length === 1));
  const names = removedFrom(old.match(NAME_OR_NUMBER)?.join(" ") ?? "");
  const words = removedFrom(old);
  const holds =
    (terms: string[]) =>
    (text: string): boolean =>
      tokenize(text).some((term) => terms.includes(term));
  return [holds(words.filter((term) => !names.includes(term)).length > MOST_TERMS_CUT ? names : words), holds(names)];
}
