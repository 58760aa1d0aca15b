import { hunkFinder } from "../brief/proof.js";
import { toProposal } from "../brief/proposal.js";
import { addToRecord, readRecord } from "../brief/record.js";
import { runTask } from "../brief/runner.js";
import type { Checked, Item, Task, TaskOptions } from "../brief/task.js";
import { redactForModel } from "../model/request.js";
import { coversAny } from "../read/load/triggers.js";
import { holdFinder } from "../read/load/waiting.js";
import { checkCitation } from "../store/cite/check.js";
import { citesOf, projectReader } from "../store/cite/citation.js";
import { listProjectFiles } from "../store/cite/locate-paths.js";
import { readInstructions } from "../store/instructions/files.js";
import { reachOf } from "../store/instructions/reach.js";
import { statementsOf } from "../store/instructions/sections.js";
import { DURABLE_LAYERS } from "../store/layout.js";
import { isDigest } from "../store/memory/digest.js";
import { ENTITY } from "../store/memory/entity.js";
import { activeMemories, isAnchor, listOf } from "../store/memory/memory.js";
import { readMemories } from "../store/memory/read.js";
import { isForTeam } from "../store/private/candidate.js";
import { Inbox } from "../store/private/inbox.js";
import { recordPath } from "../store/private/places.js";
import type { Root } from "../store/root.js";
import { MemrepoError } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { shorten } from "../text/lines.js";
import { asList } from "../text/list.js";
import { readPackageFile } from "../text/package-files.js";

const ANSWERED_FILE = recordPath("check-answered.json");
const LINTER_FILE =
  /(?:^|\/)\.?(?:[\w-]*lint[\w.-]*\.(?:json|ya?ml|toml|xml|[cm]?[jt]s)|\w*lintrc|biome\.jsonc?|(?:ruff|clippy|rustfmt)\.toml|golangci\.\w+|flake8|checkstyle\.xml|rubocop\.yml|pre-commit-config\.yaml|prettierrc[.\w]*|pyproject\.toml|setup\.cfg)$/;
/** Prose and data show nothing of how the team writes code. */
const NOT_CODE = /\.(?:mdx?|mdc|rst|txt|json|lock|svg|snap|ya?ml)$|(?:^|\/)[^.]+$|^\./;
const SAMPLED_FILES = 400;
const LONGEST_RULE = 1500;

/** A memory, a waiting candidate, or a statement of an instruction file. */
interface Rule {
  id: string;
  /** It changes with the rule's words, and stays when a line moves or a candidate lands. */
  key: string;
  text: string;
  /** A line of a file has none, so its guard's author words one. */
  summary?: string;
  paths: string[];
  source: string[];
  hasGuard: boolean;
}

/** Has an agent write guards for the rules that have none. */
export const guardTask: Task<Array<Pick<Rule, "id" | "key">>> = {
  name: "check",
  instruction: "templates/check-prompt.md",
  showsWorkingTree: true,
  fields: ["repeats", "paths", "guard"],

  async next(root, bytes) {
    const answered = readRecord(root, ANSWERED_FILE);
    const due = (await listRules(root)).filter(({ key, hasGuard }) => !hasGuard && !answered.has(key));
    if (due.length === 0) return undefined;
    const files = listProjectFiles(root);
    const linters = files.filter((file) => LINTER_FILE.test(file)).sort((one, other) => one.length - other.length);
    const settings = linters.slice(0, 12).join(", ") || "none were found";
    let material = `${readPackageFile("templates/guard-prompt.md")}\n# The rules\n\nFiles that may set up a linter: ${settings}.\n\n`;
    const [show, ticket] = [ruleShower(root, files), [] as Rule[]];
    for (const rule of due) {
      const more = material + redactForModel(root.settings, show(rule));
      if (ticket.length > 0 && Buffer.byteLength(more) > bytes) break;
      material = more;
      ticket.push(rule);
    }
    return { material, ticket: ticket.map(({ id, key }) => ({ id, key })), remaining: due.length - ticket.length };
  },

  async check(root, ticket, { candidates }) {
    const rules = await listRules(root);
    return candidates.map((item) => {
      const asked = ticket.find(({ id }) => id === item.repeats);
      if (!asked) return '"repeats" must be the id of a rule of this brief.';
      const same = rules.filter(({ key }) => key === asked.key);
      const rule = same.find(({ id }) => id === asked.id) ?? same[0];
      return rule ? checkItem(root, item, rule) : "That rule has changed or gone since the brief.";
    });
  },

  done: (root, ticket) =>
    addToRecord(
      root,
      ANSWERED_FILE,
      ticket.map(({ key }) => key),
    ),
};

export function writeGuards(root: Root, options: TaskOptions): Promise<object> {
  if (options.candidates !== undefined && options.answers === undefined)
    throw new MemrepoError(
      "invalid-option",
      '--candidates needs --answers, with the id that "memrepo check --brief" gave.',
    );
  return runTask(root, guardTask, options);
}

function checkItem(root: Root, { summary, why, guard, paths = [] }: Item, rule: Rule): Checked {
  const scope = rule.summary || paths.every((path) => path.startsWith("!")) ? asList([...rule.paths, ...paths]) : paths;
  const item = { summary: rule.summary ?? summary, why, guard, repeats: rule.id };
  const proposal = toProposal(root, { ...item, paths: scope.join() === "**" ? [] : scope });
  if (typeof proposal === "string") return proposal;
  if (!proposal.draft.guard) return 'It has no "guard". Leave out a rule that gets none.';
  const source = rule.source.length > 0 ? rule.source : [rule.id];
  const words = rule.summary && { summary: rule.summary, body: "" };
  return {
    ...proposal,
    draft: { ...proposal.draft, ...words, layer: "learnings", source },
    isOnlyGuard: true,
    notes: [],
  };
}

async function listRules(root: Root): Promise<Rule[]> {
  const active = activeMemories(readMemories(root, DURABLE_LAYERS).memories);
  const isHeld = (await holdFinder(root))("learnings");
  const pending = new Inbox(root).pending().filter((one) => !isHeld && isForTeam(one) && !one.revision);
  const lessons = [
    ...pending
      .filter(({ addsNothing, repeats, wasEdited, isWeak }) => !addsNothing && !repeats && !wasEdited && !isWeak)
      .map(({ id, draft }) => ({ ...draft, id })),
    ...active
      .filter((memory) => !isDigest(memory) && !isAnchor(memory.type))
      .map((memory) => ({
        ...memory,
        source: listOf(memory.fields.source),
        evidence: listOf(memory.fields.evidence),
        cites: citesOf(memory),
      })),
  ].filter(({ type }) => type !== ENTITY);
  const read = projectReader(root);
  const guarded = new Set([
    ...pending.flatMap(({ draft, repeats }) => (draft.guard && repeats) || []),
    ...lessons
      .flatMap(({ guard, cites = [] }) => (guard ? cites.map((cite) => checkCitation(read, cite)) : []))
      .flatMap((check) => (check.state === "fresh" ? `${check.current.path}:${check.current.lines}` : [])),
  ]);
  const ofMemory = lessons.map(({ id, summary, body, evidence, paths, source, guard }): Rule => {
    const key = shortHash(`${summary}\n${body.trim()}`, 12);
    const text = `${summary} ${body.trim() || `Why: ${evidence.join(" ")}`}`;
    return { id, key, text, summary, paths, source, hasGuard: guard !== undefined || guarded.has(id) };
  });
  const ofFiles = readInstructions(root.project).files.flatMap((file) => {
    const { paths } = reachOf(file.path, file.text);
    const statements = statementsOf(file).map((one) => ({ ...one, lead: shorten(one.leadIn ?? one.label ?? "", 80) }));
    // A line that only announces a list is shown with each of its items.
    const own = statements.filter(({ text, isHeaderRow }, at) => !isHeaderRow && statements[at + 1]?.lead !== text);
    return own.map(({ place: id, text: words, lead }): Rule => {
      const text = lead ? `(${lead}) ${words}` : words;
      return {
        id,
        key: shortHash(JSON.stringify([paths, text]), 12),
        text,
        paths,
        source: [],
        hasGuard: guarded.has(id),
      };
    });
  });
  return [...ofMemory, ...ofFiles];
}

/** Shows a rule with the hunks that it came from, and with lines of its scope that hold the code that it names. */
function ruleShower(root: Root, files: readonly string[]): (rule: Rule) => string {
  const [findHunks, read] = [hunkFinder(root), projectReader(root)];
  const code = files.filter((file) => !NOT_CODE.test(file));
  return ({ id, text, paths, source, summary }) => {
    const scope = paths.length > 0 ? code.filter((file) => coversAny(paths, [file])) : code;
    const sample = scope.filter((_, at) => at % Math.ceil(scope.length / SAMPLED_FILES) === 0);
    const names = asList(text.match(/(?<=`)[^`\s]{4,}(?=`)|\b\w+(?:[a-z][A-Z]|[._][a-z]{2})[\w.]*\w/g) ?? []).slice(
      0,
      2,
    );
    const lines = names.flatMap((name) => {
      const file = sample.find((path) => read(path)?.includes(name) && !read(path)?.includes(0));
      const line =
        file &&
        String(read(file))
          .split("\n")
          .find((each) => each.includes(name));
      return line ? `  In ${file}: ${shorten(redactForModel(root.settings, line.slice(0, 2000)), 120)}` : [];
    });
    return `${[
      `[${id}]${paths.length > 0 ? ` (for ${shorten(paths.join(" "), 200)})` : ""} ${shorten(text, LONGEST_RULE)}`,
      ...(lines.length === 0 && summary && paths.length > 0 && scope[0]
        ? [`  A file of its scope: ${scope[0]}`]
        : asList(lines).map((line) => `  ${line}`)),
      ...findHunks(source)
        .slice(0, 2)
        .map(
          ({ path, hunk }) => `  A reviewer objected to the end of this, in ${path}:\n${hunk.replace(/^/gm, "    ")}`,
        ),
    ].join("\n")}\n`;
  };
}
