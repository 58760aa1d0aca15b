import { statSync } from "node:fs";
import { posix } from "node:path";
import { findOwnLines, type Statement } from "../../language/statements.js";
import { ringOf } from "../../read/load/told.js";
import { coversAny } from "../../read/load/triggers.js";
import { basisOf } from "../../review/gates/changes.js";
import { type Delivery, type DeliveryOptions, deliver } from "../../review/inbox/deliver.js";
import type { InboxEntry } from "../../review/inbox/inbox.js";
import { statementKey } from "../../search/similar.js";
import { pathLocator } from "../../store/cite/locate-paths.js";
import { findPaths } from "../../store/cite/mentions.js";
import { DURABLE_LAYERS } from "../../store/layout.js";
import { activeMemories, type Memory, textOf } from "../../store/memory/memory.js";
import { readMemories } from "../../store/memory/read.js";
import type { Proposal, Revision } from "../../store/private/candidate.js";
import { evidenceFile, REVIEW_SESSION, readTurns, type Turn } from "../../store/private/evidence.js";
import { noteUsage, readUsage, type Use } from "../../store/private/hook-log.js";
import { candidatePath } from "../../store/private/inbox.js";
import { privateFile } from "../../store/private/places.js";
import { REPAIR_SUBJECT, stateOf } from "../../store/private/repeats.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { asList } from "../../text/list.js";
import { splitSentences } from "../../text/sentences.js";
import { readShellLine } from "../../text/shell-commands.js";
import { derive } from "../consolidate/digests.js";

/** The tool calls before a correction that show what it was about. */
const NOTES_READ = 8;
const MOST_GLOBS = 3;
const SHELL_TOOL = /bash|shell|exec_command/i;
const HOUR_MS = 3_600_000;

/** Finds the user's sentences that equal a memory, whole or after a lead-in such as "I told you before:". */
export function repeatFinder(root: Root): (turn: Turn) => Array<Statement & { repeats: string }> {
  let known: Map<string, Memory> | undefined;
  return ({ role, review, text }) =>
    (role === "user" && !review ? findOwnLines(text) : [])
      .flatMap((line) => splitSentences(line.text))
      .flatMap((quote) => {
        known ??= new Map(
          activeMemories(readMemories(root, DURABLE_LAYERS).memories).map((one) => [statementKey(one.summary), one]),
        );
        const memory = known.get(statementKey(quote)) ?? known.get(statementKey(quote.replace(/^.*?[:：]/, "")));
        return memory ? { text: memory.summary, type: "fact", layer: "learnings", quote, repeats: memory.id } : [];
      });
}

/**
 * A candidate that a memory says already is the best sign that the memory failed. This counts it, and where the
 * memory had not arrived, proposes a wider trigger.
 */
export async function repairRepeated<Result extends Delivery>(
  root: Root,
  delivery: Result,
  options: DeliveryOptions,
): Promise<Result> {
  const again = delivery.candidates.filter(({ decision, target }) => decision === "revalidate" && target);
  if (again.length === 0 || options.dryRun) return delivery;
  const { memories } = readMemories(root, DURABLE_LAYERS);
  const uses = readUsage(root, "uses");
  const known = new Set(readUsage(root, "repeats").map(({ id, session }) => `${id}\n${session}`));
  const repairs: Proposal[] = [];
  for (const entry of again) {
    const memory = memories.find(({ id }) => id === entry.target);
    if (!memory) continue;
    for (const { session, turns } of occasionsOf(root, entry, uses)) {
      const saidAt = turns.at(-1)?.timestamp;
      // Old sessions may be captured late, and hold what the memory was made from.
      const isEarlier = saidAt !== undefined && saidAt.slice(0, 10) < textOf(memory.fields.created);
      const key = `${memory.id}\n${session}`;
      if (isEarlier || known.has(key) || session.startsWith(REVIEW_SESSION)) continue;
      known.add(key);
      const cause = wasGiven(uses, session, memory.id, saidAt) ? "ignored" : "not-given";
      noteUsage(root, "repeats", { session, id: memory.id, path: memory.path, cause, state: stateOf(memory) });
      if (cause === "not-given" && ringOf(memory) > 0) repairs.push(...widen(root, memory, turns));
    }
  }
  if (repairs.length === 0) return delivery;
  return { ...delivery, candidates: (await deliver(root, repairs, { background: options.background })).candidates };
}

/** Each session that said it, with its turns up to there. An agent's own call names no turn, and comes from the session that is running. */
function occasionsOf(
  root: Root,
  { candidate_id, evidence, quote }: InboxEntry,
  uses: readonly Use[],
): Array<{ session: string; turns: Turn[] }> {
  if (evidence.length > 0) {
    return evidence.map((place) => {
      const [session, id] = [place.slice(0, place.lastIndexOf("#")), place.slice(place.lastIndexOf("#") + 1)];
      const turns = ifPossible(() => [...readTurns(evidenceFile(root, session))]) ?? [];
      return { session, turns: turns.slice(0, turns.findIndex((turn) => turn.id === id) + 1) };
    });
  }
  const proposedAt = statSync(privateFile(root, candidatePath(candidate_id))).birthtimeMs;
  const running = uses.findLast(({ at }) => Date.parse(at) <= proposedAt && proposedAt - Date.parse(at) < HOUR_MS);
  return quote && running ? [{ session: running.session, turns: [] }] : [];
}

function wasGiven(uses: readonly Use[], session: string, id: string, saidAt: string | undefined): boolean {
  const own = uses.filter((use) => use.session === session);
  // A transcript's clock counts only where it agrees with ours.
  const deadline =
    Date.parse(saidAt ?? "") >= Date.parse(own[0]?.at ?? "") ? Date.parse(saidAt ?? "") : Number.POSITIVE_INFINITY;
  return own.some(({ at, given = {}, isLate }) => Object.hasOwn(given, id) && !isLate && Date.parse(at) <= deadline);
}

/** Adds the folders that the agent was working in or, if it touched no file, the command that it ran. */
function widen(root: Root, memory: Memory, turns: readonly Turn[]): Proposal[] {
  const notes = turns.filter(({ role }) => role === "tool").slice(-NOTES_READ);
  const calls = notes.map(({ text }) => /^(\S+): (.*)/s.exec(text) ?? []);
  const written = [...calls.map(([, , argument = ""]) => argument), turns.at(-1)?.text ?? ""]
    .map((text) => text.replaceAll(`${root.project}/`, ""))
    .flatMap((text) => [...(/[./]/.test(text) ? [text] : []), ...findPaths(text).keys()]);
  const files = pathLocator(root)(written).filter((file) => !coversAny(memory.paths, [file]));
  const globs = asList(
    files.map((file) => (file.includes("/") && !file.endsWith("*") ? `${posix.dirname(file)}/**` : file)),
  ).slice(-MOST_GLOBS);
  const ran = calls
    .flatMap(([, tool = "", line = ""]) => (SHELL_TOOL.test(tool) ? readShellLine(line).commands : []))
    .flatMap((command) => /^(?!cd )[a-z][\w.-]*(?: [a-z][\w:-]*)?/i.exec(command)?.[0] ?? []);
  const commands = globs.length > 0 ? [] : ran.slice(-1).filter((words) => !memory.commands.includes(words));
  if (globs.length + commands.length === 0) return [];
  const fields =
    globs.length > 0 ? { paths: [...memory.paths, ...globs] } : { commands: [...memory.commands, ...commands] };
  const summary = `Also give ${memory.id} with ${[...globs, ...commands].join(", ")}.`;
  const why = "The user had to say it again, in a session that it did not reach.";
  const own = { title: `Wider trigger for ${memory.title}`, summary, type: memory.type, paths: globs };
  const revision: Revision = {
    subject: REPAIR_SUBJECT + memory.id,
    key: summary,
    decision: "merge",
    basis: basisOf([memory]),
    changes: [{ id: memory.id, fields }],
  };
  return [{ ...derive({ ...own, source: ["a repeated correction"] }, why), revision }];
}
