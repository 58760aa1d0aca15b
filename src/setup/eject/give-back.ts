import { existsSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "../../hosts/index.js";
import { ringOf } from "../../read/load/told.js";
import { tokenize } from "../../search/tokenize.js";
import { placeOf } from "../../store/instructions/places.js";
import { type Reach, reachOf } from "../../store/instructions/reach.js";
import { hasGuessedPaths, splitSource } from "../../store/memory/imported.js";
import { listOf, type Memory } from "../../store/memory/memory.js";
import { isOfMemory, type Root, realName } from "../../store/root.js";
import type { Stage } from "../../store/write/plan.js";
import { decodeText, detectFormat, detectLineEnd, encodeText, toLf } from "../../text/encoding.js";
import { ifPossible } from "../../text/errors.js";
import { oneLine } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { codeSpan } from "../../text/markdown/write.js";
import { cutInsertedBlock } from "../../text/marked-block.js";
import { POINTER } from "../connect/parts.js";
import { describeScope, renderRule } from "../export/rule-text.js";
import {
  bare,
  findOriginal,
  isSummaryDerived,
  merge,
  type Original,
  type Returning,
  type Section,
  saysAll,
} from "./merge.js";

/** An instruction file that memories came from. */
interface Home {
  path: string;
  sections: Section[];
  /** Undefined for a file that is gone. */
  now: string | undefined;
  original: Original | undefined;
  /** The header that it gets, where neither the file nor git's history has one to give. */
  header: string;
  reach: Reach;
}

/** The share of words from which a chapter counts as another wording of a rule. */
const LEAST_LIKENESS = 0.7;

/** Stages each active rule in the files that its `source` names. Returns those that no such file takes. */
export function giveBack(root: Root, stage: Stage, all: Memory[], active: Memory[], warnings: string[]): Memory[] {
  const named = all.flatMap((memory) => sourcesOf(memory, all).map((source) => ({ memory, ...source })));
  const homes = [...groupBy(named, ({ file }) => ifPossible(() => realName(root, file)))].flatMap(
    ([path, sections]) => (path && findHome(root, stage, path, sections, active)) || [],
  );
  const reachesOf = (memory: Memory): Home[] =>
    homes.filter(({ sections }) => sections.some((each) => each.memory === memory));
  const homeless = active.filter((memory) => !reachesOf(memory).some((home) => keepsReach(home, memory)));
  for (const { path, sections, now, original, header } of homes) {
    const text = cutInsertedBlock(now ?? header, POINTER);
    const present = bare(text);
    const rules = sections.flatMap((section): Returning[] => {
      const { memory } = section;
      const isHeld = saysAll(present, memory);
      if (!active.includes(memory)) {
        if (isHeld && memory.status !== "draft")
          warnings.push(`${path} still says what ${memory.id} did, which no longer holds. Delete it there.`);
        return [];
      }
      if (homeless.includes(memory)) return [];
      const isIntact = original?.intact.includes(section) ?? false;
      const note = limitsOf(
        memory,
        reachesOf(memory).map(({ reach }) => reach),
      );
      if (isHeld && !present.includes(bare(note)))
        warnings.push(`${path} has ${memory.id} without its limits: ${note}`);
      if (isHeld) return [];
      if (isReworded(text, memory)) {
        const outcome = isIntact ? "The file's is newer, so it alone stays." : "Both are there now, so delete one.";
        warnings.push(`${path} has another wording of ${memory.id}. ${outcome}`);
        if (isIntact) return [];
      }
      const summary = isSummaryDerived(memory) ? "" : memory.summary;
      const words = isIntact ? "" : renderRule(root, { ...memory, title: summary, summary }, path);
      const plain = memory.body === "" ? words.replace(/^- /, "") : words;
      return [{ ...section, isIntact, text: [plain, note].filter(Boolean).join("\n\n") }];
    });
    if (rules.length === 0) continue;
    if (now === undefined && header !== "")
      warnings.push(`${path} has a new header, since git's history lacks the old one. Check when it loads.`);
    const after = merge(text, original?.text, rules, sections);
    const model = stage.read(path) ?? original?.bytes ?? Buffer.alloc(0);
    const lineEnd = detectLineEnd(decodeText(model, path));
    const isAsBefore = after === original?.text && lineEnd === detectLineEnd(decodeText(original.bytes, path));
    stage.write(path, isAsBefore ? original.bytes : encodeText(after.replaceAll("\n", lineEnd), detectFormat(model)));
  }
  return homeless;
}

/** A memory that replaced an imported one takes its place. The `source` of another root's memory is of another project. */
export function sourcesOf(memory: Memory, all: readonly Memory[]): Array<Pick<Section, "lines"> & { file: string }> {
  const own = (memory.origin ? [] : listOf(memory.fields.source)).flatMap((source) => {
    const { file, first, last } = splitSource(source);
    return first > 0 ? [{ file, lines: [first, last] as Section["lines"] }] : [];
  });
  if (memory.fields.imported || own.some(({ file }) => placeOf(file))) return own;
  const rest = all.filter((other) => other !== memory);
  return rest.filter(({ id }) => memory.supersedes.includes(id)).flatMap((older) => sourcesOf(older, rest));
}

/** Anyone can write a `source`, so only an instruction file in a folder that the project has will do. */
function findHome(root: Root, stage: Stage, path: string, named: Section[], active: Memory[]): Home | undefined {
  const place = placeOf(path);
  if (!place || isOfMemory(root, path) || !existsSync(join(root.project, place.folder))) return undefined;
  const file = ifPossible(() => ({ now: readText(stage, path) }));
  if (!file) return undefined;
  const sections = named.toSorted((first, second) => first.lines[0] - second.lines[0]);
  const found = findOriginal(root, path, sections);
  const original = found?.intact.length || file.now === undefined ? found : undefined;
  const rules = sections.flatMap(({ memory }) => (active.includes(memory) ? memory : []));
  const header = original ? "" : headerFor(path, rules);
  const reach = reachOf(path, file.now ?? original?.text ?? header);
  // A host's own spelling of the globs still means the same files.
  if (file.now === undefined && header !== "" && reach.when === "paths") reach.paths = includedBy(rules[0] as Memory);
  return { path, sections, ...file, original, header, reach };
}

export function readText(stage: Stage, path: string): string | undefined {
  const bytes = stage.read(path);
  return bytes && toLf(decodeText(bytes, path));
}

/** The header that gives a host's rule file the reach of these rules. Empty for any other file. */
function headerFor(path: string, rules: readonly Memory[]): string {
  const scoped = HOSTS.find(({ ruleFiles: { folders } }) => folders?.[0] && path.includes(`${folders[0]}/`))?.ruleFiles
    .scoped;
  const [first] = rules;
  if (!scoped || !first) return "";
  const isAlways = rules.some((memory) => ringOf(memory) === 0 || hasGuessedPaths(memory));
  const globs = isAlways ? [] : includedBy(first);
  const lines =
    isAlways || (globs.length > 0 && ringOf(first) < 2)
      ? scoped.header(globs)
      : [`description: ${JSON.stringify(oneLine(first.title))}`];
  return lines.length > 0 ? ["---", ...lines, "---", ""].join("\n") : "";
}

/** Whether the file gives the rule wherever memory did, and is no standing rule for one that was none. */
function keepsReach({ path, reach }: Home, memory: Memory): boolean {
  const isForItsAgent = HOSTS.some(
    ({ agent, ruleFiles: { own, folders = [] } }) =>
      memory.appliesTo.includes(agent) && [own, folders[0]].some((name) => name && path.includes(name)),
  );
  if (!memory.appliesTo.includes("all") && !isForItsAgent) return false;
  if (ringOf(memory) > 1) return reach.when === "request";
  if (reach.when === "always" || hasGuessedPaths(memory)) return true;
  if (ringOf(memory) === 0) return false;
  if (reach.when === "request") return memory.paths.length === 0 || Boolean(memory.fields.imported);
  return includedBy(memory).every((glob) => reach.paths.includes(glob));
}

function includedBy({ paths }: Memory): string[] {
  return paths.filter((glob) => !glob.startsWith("!"));
}

/** What limits a rule beyond the reach of its files, in words. What import guessed was never a limit. */
export function limitsOf(memory: Memory, reaches: readonly Reach[] = []): string {
  const { paths, commands, expires, fields } = memory;
  const isKept = hasGuessedPaths(memory) || reaches.some((reach) => paths.every((glob) => reach.paths.includes(glob)));
  const triggers = [isKept ? "" : describeScope(paths), ...(fields.imported ? [] : commands.map(codeSpan))].filter(
    Boolean,
  );
  const limits = [
    triggers.length > 0 && `This is for ${triggers.join(", and for ")}.`,
    expires && `It holds until ${expires}.`,
  ];
  return limits.some(Boolean) ? `(${oneLine(limits.filter(Boolean).join(" "))})` : "";
}

function isReworded(text: string, { title, summary, body }: Memory): boolean {
  const words = new Set(tokenize(`${title}\n${summary}\n${body}`));
  return text.split(/^(?=#+ )/m).some((chapter) => {
    const others = new Set(tokenize(chapter));
    return 2 * [...words].filter((word) => others.has(word)).length >= LEAST_LIKENESS * (words.size + others.size);
  });
}
