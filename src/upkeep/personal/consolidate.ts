import { applyPlan } from "../../store/apply.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { isMemoryPath } from "../../store/layout.js";
import { Stage } from "../../store/plan.js";
import { layerTree, readMemories, skippedWarnings } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import { collectSignals, rejectionTest } from "./collect.js";
import type { PersonaEntry } from "./entries.js";
import { learnPersona } from "./learn.js";
import { writePages } from "./pages.js";
import { findPatterns, holds, latestOf } from "./patterns.js";
import { briefOfPattern, briefOfReview, writeProse } from "./prose.js";
import { RawLog } from "./raw-log.js";
import { findEvents, reviewMonths, reviewWeeks } from "./reviews.js";
import { turnOf } from "./signal.js";
import { readState, writeState } from "./state.js";
import { chooseWording } from "./wording.js";

export interface PersonalOptions {
  /** Ask no model, even though one is set. */
  rules?: boolean | undefined;
  dryRun?: boolean | undefined;
}

export interface PersonalResult {
  /** The entries that this run adds or changes. */
  persona: PersonaEntry[];
  /** The Markdown files that it writes or removes, all under `personal_memory/`. */
  files: string[];
  warnings: string[];
}

/** Brings persona and the personal track up to the evidence. With nothing new it changes nothing. */
export async function consolidatePersonal(root: Root, options: PersonalOptions = {}): Promise<PersonalResult> {
  const tree = layerTree(root, "personal");
  const stage = new Stage(tree, "private");
  const { candidates } = new Inbox(root);
  const isRejected = rejectionTest(candidates);
  const log = new RawLog(tree, stage, isRejected);
  const state = readState(stage);
  for (const { source } of log.signals) if (source !== "") state.taken.add(turnOf(source));

  const { memories, problems } = readMemories(root, ["personal"]);
  const fresh = collectSignals(root, state, candidates, memories).filter((signal) => !isRejected(signal));
  const wording = chooseWording([...log.signals, ...fresh]);
  log.append(fresh, wording);
  // Staged before the model is asked, so that a prune in the meantime makes this plan fail, and is not undone by it.
  writeState(stage, state);

  const patterns = findPatterns(log.signals);
  const held = patterns.filter(holds);
  const events = findEvents(patterns);
  const [weeks, months] = [reviewWeeks(events, wording), reviewMonths(events, patterns, wording)];
  const briefs = [...held.map(briefOfPattern), ...[...months, ...weeks].map(briefOfReview)];
  const wanted = new Set(briefs.map(({ id }) => id));
  const prose = new Map([...state.prose].filter(([id]) => wanted.has(id)));
  const warnings = [...skippedWarnings(problems), ...log.warnings];
  if (!options.rules) warnings.push(...(await writeProse(root, briefs, prose, wording)));

  const values = new Map(
    held.map((pattern) => [pattern, prose.get(briefOfPattern(pattern).id) || latestOf(pattern).text]),
  );
  const persona = learnPersona(root, stage, memories, values, warnings);
  warnings.push(...writePages(stage, { events, weeks, months, values, prose }, wording));
  writeState(stage, { ...state, prose });

  const plan = stage.plan();
  if (!options.dryRun) await applyPlan(root, plan);
  return { persona, files: plan.map(({ path }) => path).filter(isMemoryPath), warnings };
}
