import type { Guard } from "../../../store/guard.js";
import { GUARD_KEYS, readGuard } from "../../../store/guard.js";
import { AGENTS } from "../../../store/layout.js";
import { asList } from "../../../text/list.js";
import { invalidList } from "./read-list.js";

const DESTINATIONS = ["core", "platform", "learnings", "rollout_summaries", "personal_memory"] as const;
const SCOPES = ["global", "runtime", "repo", "learning"] as const;
const DECISIONS = ["add", "revalidate", "merge", "upgrade", "split", "discard", "conflict"] as const;
const SYNONYMS: Record<string, string> = { personal: "personal_memory", rollout_summary: "rollout_summaries" };
/** `inbox --json` prints these, and they are worked out afresh. */
const DERIVED = ["candidate_id", "draft_write", "reasons"];

/** One item of an agent's candidate list. */
export interface ListedCandidate {
  summary: string;
  why: string;
  title?: string;
  body?: string;
  /** The words that back it. They stay private. */
  quote?: string | null;
  /** Code that it rests on: `file`, `file#symbol` or `file:10-20`. */
  cites?: string[];
  /** The ids of the memories that it replaces. */
  supersedes?: string[];
  /** `personal` keeps it out of the team's memory. */
  audience?: "team" | "personal";
  /** Asks for `core`. */
  general_rule?: boolean;
  /** A wish: `core` holds only for an explicit general rule, and personal content stays personal. */
  recommended_destination?: (typeof DESTINATIONS)[number];
  scope_hint?: (typeof SCOPES)[number];
  /** `discard` leaves the item out. Otherwise the gates decide. */
  decision?: (typeof DECISIONS)[number];
  target?: string | null;
  type?: string;
  tags?: string[];
  paths?: string[];
  /** The first words of the shell commands that it concerns. */
  commands?: string[];
  guard?: Guard | null;
  evidence?: string[];
  /** An agent, or `all`. */
  applies_to?: string;
  confidence?: number | null;
  importance?: number | null;
}

/** Checks one item and redacts its text. `unknown` lists the fields that mean nothing to us. */
export function readItem(
  raw: unknown,
  label: string,
  redact: (text: string) => string,
): { item: ListedCandidate; unknown: string[] } {
  if (typeof raw !== "object" || raw === null || Array.isArray(raw)) {
    throw invalidList(`${label} must be an object with "summary" and "why".`);
  }
  const fields = raw as Record<string, unknown>;
  // The value stays out of the message, since it is not redacted yet.
  const refuse = (name: string, expected: string): never => {
    throw invalidList(`${label}: "${name}" must be ${expected}.`);
  };
  const toText = (name: string, value: unknown, expected: string): string =>
    typeof value === "string" || typeof value === "number"
      ? redact(String(value).toWellFormed().normalize()).trim()
      : refuse(name, expected);
  const text = (name: string): string | undefined => toText(name, fields[name] ?? "", "text") || undefined;
  const list = (name: string): string[] =>
    asList([fields[name] ?? []].flat().map((value) => toText(name, value, "a list of texts")));
  const choice = <Value extends string>(name: string, allowed: readonly Value[]): Value | undefined => {
    const word = text(name)
      ?.toLowerCase()
      .replace(/^memories\/|\/$/g, "");
    if (word === undefined) return undefined;
    return (
      allowed.find((value) => value === word || value === SYNONYMS[word]) ??
      refuse(name, `one of: ${allowed.join(", ")}`)
    );
  };
  const share = (name: string): number | undefined => {
    const value = fields[name] ?? "";
    if (value === "") return undefined;
    const number = typeof value === "string" || typeof value === "number" ? Number(value) : Number.NaN;
    return number >= 0 && number <= 1 ? number : refuse(name, "a number from 0 to 1");
  };

  // Not redacted, which would change what it refuses. The gates turn away one that holds a secret.
  const guard = (): Guard | undefined => {
    const value = fields.guard ?? {};
    const isKnown =
      typeof value === "object" && Object.keys(value).every((key) => GUARD_KEYS.some((known) => known === key));
    return isKnown ? readGuard(value) : refuse("guard", `an object with some of: ${GUARD_KEYS.join(", ")}`);
  };

  const item: ListedCandidate = {
    summary: text("summary") ?? refuse("summary", "given: the statement to remember"),
    why: text("why") ?? refuse("why", "given: the reason to keep it"),
    title: text("title"),
    body: text("body"),
    quote: text("quote"),
    cites: list("cites"),
    supersedes: list("supersedes"),
    audience: choice("audience", ["team", "personal"]),
    general_rule: String(fields.general_rule) === "true",
    recommended_destination: choice("recommended_destination", DESTINATIONS),
    scope_hint: choice("scope_hint", SCOPES),
    decision: choice("decision", DECISIONS),
    target: text("target"),
    type: text("type"),
    tags: asList(list("tags").flatMap((tags) => tags.split(","))),
    paths: list("paths"),
    commands: list("commands"),
    guard: guard(),
    evidence: list("evidence"),
    applies_to: choice("applies_to", ["all", ...AGENTS]),
    confidence: share("confidence"),
    importance: share("importance"),
  };
  return { item, unknown: Object.keys(fields).filter((name) => !Object.hasOwn(item, name) && !DERIVED.includes(name)) };
}
