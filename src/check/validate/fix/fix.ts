import { posix } from "node:path";
import { MEMORIES } from "../../../store/layout.js";
import { editFields } from "../../../store/memory/edit-fields.js";
import { type Memory, supersededIds, textOf } from "../../../store/memory/memory.js";
import { assertUsableSettings, projectPath, type Root } from "../../../store/root.js";
import { readPolicy } from "../../../store/settings/policy.js";
import { applyPlan } from "../../../store/write/apply.js";
import { withLockUnless } from "../../../store/write/lock.js";
import { diffPlan } from "../../../store/write/plan-diff.js";
import { isYamlMap } from "../../../store/yaml/simple.js";
import { byCodeUnit } from "../../../text/lines.js";
import { append } from "../../../text/list.js";
import { type CompiledPolicy, compilePolicy } from "../compile-policy.js";
import { isDurableMemory, looksLikePath, respellings } from "../memories.js";
import type { ValidateOptions, ValidateResult } from "../result.js";
import { isWaived, quote } from "../rule.js";
import { readTeamFiles } from "../team-files.js";
import { validate } from "../validate.js";
import { completeHeader } from "./complete-header.js";
import { type DurableFile, type Edit, type Mender, Repair, replaceItem, wrapInList } from "./repair.js";

const WORD_LISTS = ["tags", "supersedes"] as const;
const LISTS = [...WORD_LISTS, "paths", "commands", "cites", "relations"];

const mendValues: Mender = ({ policy, hasFinding }) => {
  const lists = listFields(policy);
  return (file: DurableFile): Edit[] => {
    const { path, fields, layer } = file.memory;
    const values = {
      ...(hasFinding(path, "nonstandard-value") && respellings(fields, policy)),
      ...(hasFinding(path, "layer-mismatch") && { layer }),
    };
    return [
      ...Object.entries(values).map(([name, value]) => setValue(file, name, value)),
      ...(isWaived(file, "nonstandard-value") ? [] : lists.flatMap((name) => makeList(file, name))),
    ];
  };
};

function setValue({ path, memory }: DurableFile, name: string, value: string): Edit {
  const isNumber = /^\d\.\d+$/.test(value);
  return {
    message: `${name} ${quote(textOf(memory.fields[name]))} becomes ${quote(value)}.`,
    apply: (bytes: Buffer): Buffer => editFields(path, bytes, { [name]: isNumber ? Number(value) : value }),
  };
}

/** Our own list fields, unless the team's schema gives one another type, and those that it makes lists. */
function listFields({ schema, rules }: CompiledPolicy): string[] {
  const properties = (schema as { properties?: Record<string, { type?: unknown }> } | undefined)?.properties ?? {};
  const ours = rules["nonstandard-value"] === "off" ? [] : LISTS.filter((name) => !properties[name]?.type);
  return [...ours, ...Object.keys(properties).filter((name) => properties[name]?.type === "array")];
}

function makeList({ path, memory }: DurableFile, name: string): Edit[] {
  const value = memory.fields[name];
  const holdsMaps = name === "cites" || name === "relations";
  if (holdsMaps ? !isYamlMap(value) : textOf(value) === "") return [];
  // Readers split these at commas; a glob keeps its own.
  const words = WORD_LISTS.find((list) => list === name);
  const apply = (bytes: Buffer): Buffer =>
    holdsMaps ? wrapInList(bytes, name) : editFields(path, bytes, { [name]: words ? memory[words] : [textOf(value)] });
  return [{ message: `${name} becomes a list.`, apply }];
}

const mendSupersedesPaths: Mender = ({ root, files, hasFinding }) => {
  const memories = files.flatMap(({ memory }) => memory ?? []);
  const byId = indexBy(memories, ({ id }) => [id]);
  const byPath = indexBy(memories, ({ path }) => [
    path,
    posix.relative(MEMORIES, path),
    projectPath(root, path),
    posix.basename(path),
  ]);

  // A path that could mean two memories is left for a person.
  function findId(typed: string, from: string): string | undefined {
    const path = posix.normalize(typed.replaceAll("\\", "/").replace(/(?<!\.md)$/i, ".md"));
    const beside = byPath.get(posix.join(posix.dirname(from), path));
    const [memory, ...others] = beside ?? byPath.get(path.replace(/^\//, "")) ?? [];
    return memory && others.length === 0 && byId.get(memory.id)?.length === 1 ? memory.id : undefined;
  }

  return ({ path, memory }: DurableFile): Edit[] => {
    const { supersedes } = memory.fields;
    if (!hasFinding(path, "supersedes-path")) return [];
    const items = Array.isArray(supersedes)
      ? supersedes.map((item) => textOf(item).normalize("NFC"))
      : memory.supersedes;
    const ids = items.map(
      (item) => (looksLikePath(item) && !byId.has(item) && findId(item, path.normalize("NFC"))) || item,
    );
    return ids.flatMap((id, index) => {
      if (id === items[index]) return [];
      const apply = (bytes: Buffer): Buffer =>
        Array.isArray(supersedes)
          ? replaceItem(bytes, ["supersedes", index], id)
          : editFields(path, bytes, { supersedes: ids });
      return { message: `supersedes ${quote(items[index])} becomes the id ${quote(id)}.`, apply };
    });
  };
};

const mendSupersededStatus: Mender = ({ files, policy }) => {
  const memories = files.filter(isDurableMemory).flatMap(({ memory }) => memory ?? []);
  const byId = indexBy(memories, ({ id }) => [id]);
  const superseded = supersededIds(memories);
  const isWanted = policy.allowed_statuses.includes("superseded") && policy.rules["superseded-active"] !== "off";

  // In a circle nobody can tell which memory is the newer one.
  function isInCircle(id: string): boolean {
    const olderThan = (newer: string): string[] => byId.get(newer)?.flatMap(({ supersedes }) => supersedes) ?? [];
    const reached = new Set(olderThan(id));
    for (const next of reached) for (const older of olderThan(next)) reached.add(older);
    return reached.has(id);
  }

  return (file: DurableFile): Edit[] => {
    const { id, status } = file.memory;
    const isStale = isWanted && status === "active" && superseded.has(id) && !isWaived(file, "superseded-active");
    return isStale && byId.get(id)?.length === 1 && !isInCircle(id) ? [setValue(file, "status", "superseded")] : [];
  };
};

function indexBy(memories: readonly Memory[], keysOf: (memory: Memory) => string[]): Map<string, Memory[]> {
  const groups = new Map<string, Memory[]>();
  for (const memory of memories)
    for (const key of new Set(keysOf(memory).map((typed) => typed.normalize("NFC")))) append(groups, key, memory);
  return groups;
}

// Each builds on those before it: a path becomes an id only once its file has one, and so on.
const MENDERS = [mendValues, completeHeader, mendSupersedesPaths, mendSupersededStatus];

/** Mends what is mechanical in one plan, and reports what remains. */
export async function fix(root: Root, options: ValidateOptions): Promise<ValidateResult> {
  // The profile and the owner come from the settings, and defaults would be a guess.
  assertUsableSettings(root);
  return withLockUnless(options.dryRun, root, async () => {
    const files = readTeamFiles(root);
    const before = validate(root, options, files);
    const repair = new Repair(root, compilePolicy(readPolicy(root, options.policy)), files);
    for (const { rule, path } of before.findings) if (rule === "missing-folder") repair.addFolder(path);
    for (const mender of MENDERS) repair.run(mender, before.findings);

    const plan = repair.plan();
    if (!options.dryRun) await applyPlan(root, plan);
    const after = plan.length > 0 ? validateRepaired(root, options, repair) : before;
    return {
      ...after,
      warnings: [...after.warnings, ...repair.skipped.values()],
      fixed: repair.fixed.toSorted((a, b) => byCodeUnit(a.path, b.path)),
      written: !options.dryRun && plan.length > 0,
      diff: diffPlan(root, plan),
    };
  });
}

function validateRepaired(root: Root, options: ValidateOptions, repair: Repair): ValidateResult {
  const result = validate(root, options, repair.files());
  if (!options.dryRun) return result;
  // Rules that look at the disk cannot see the folders that a dry run only plans.
  const planned = new Set(repair.fixed.map(({ path }) => path));
  const findings = result.findings.filter(
    ({ rule, path, message }) =>
      !(rule === "missing-folder" && planned.has(path)) && !(rule === "index-target" && namesPlanned(message, planned)),
  );
  return { ...result, findings, ok: !findings.some(({ severity }) => options.strict || severity === "error") };
}

function namesPlanned(message: string, planned: ReadonlySet<string>): boolean {
  const folder = /^"([^"/]+)(?:\/|\/README\.md)?"/.exec(message)?.[1];
  return planned.has(`memories/${folder}`);
}
