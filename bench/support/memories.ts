import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { renderMemoryFile } from "../../src/store/memory/file.js";
import { utcDay } from "../../src/text/dates.js";
import { type Random, seededRandom } from "./random.js";
import { CHINESE, ENGLISH, type Vocabulary } from "./vocabulary.js";

export interface GeneratedMemory {
  id: string;
  /** Relative to the root. */
  path: string;
  summary: string;
  bytes: Buffer;
}

const FILE_BYTES = 1024;
const CORE_RULES = 20;
const DAY_MS = 86_400_000;
const TYPES = ["fact", "decision", "learning", "procedure", "preference"];

/** Valid memories of about a kilobyte, a fifth of them Chinese, with links, code, tags and paths. */
export function* generateMemories(count: number, seed = 1): Generator<GeneratedMemory> {
  const random = seededRandom(seed);
  const ids: string[] = [];
  for (let index = 0; index < count; index++) {
    const language = index % 5 === 4 ? CHINESE : ENGLISH;
    const terms = (length: number): string[] => Array.from({ length }, () => random.pickByRank(language.terms));
    const title = terms(3);
    const id = `${title.join("-")}-${index.toString(36)}`;
    const layer = index < CORE_RULES ? "core" : "learnings";
    const summary = writeSentence(random, language).trim();
    const fields = {
      id,
      title: title.join(language.space),
      summary,
      layer,
      scope: "repo",
      applies_to: "all",
      type: random.pick(TYPES),
      stability: "medium",
      source: [`pull request ${random.below(5000)}`],
      evidence: [terms(4).join(language.space)],
      regression_risk: "low",
      supersedes: [],
      last_reviewed: utcDay(new Date(Date.now() - random.below(300) * DAY_MS)),
      owner: "team",
      status: "active",
      tags: random.chance(0.5) ? terms(2) : undefined,
      paths: random.chance(0.3) ? [`src/${random.pickByRank(ENGLISH.terms)}/**`] : undefined,
    };
    const extras = writeExtras(random, ids);
    let prose = "";
    const room = FILE_BYTES - renderMemoryFile(fields, extras).length;
    while (Buffer.byteLength(prose) < room - 40) prose += writeSentence(random, language);
    if (layer === "learnings") ids.push(id);
    const bytes = renderMemoryFile(fields, `${prose.trim()}\n\n${extras}`);
    yield { id, path: `memories/${layer}/${id}.md`, summary, bytes };
  }
}

/** Fills an existing root. */
export function writeMemories(root: string, count: number, seed = 1): void {
  for (const { path, bytes } of generateMemories(count, seed)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytes);
  }
}

function writeSentence(random: Random, { grammar, terms, space, stop }: Vocabulary): string {
  const words = Array.from({ length: 8 + random.below(9) }, () => {
    if (random.chance(0.02)) return String(random.below(500));
    return random.pickByRank(random.chance(0.35) ? grammar : terms);
  });
  return words.join(space).replace(/^./, (first) => first.toUpperCase()) + stop;
}

function writeExtras(random: Random, earlierIds: readonly string[]): string {
  const name = (): string => random.pickByRank(ENGLISH.terms);
  const canLink = earlierIds.length > 0;
  return [
    random.chance(0.4) && `- \`${name()}()\` in \`src/${name()}/${name()}.ts\``,
    random.chance(0.2) && canLink && `- [[${random.pick(earlierIds)}]]`,
    random.chance(0.1) && canLink && `- [${name()}](${encodeURI(random.pick(earlierIds))}.md)`,
    random.chance(0.1) && `- [${name()}](https://example.com/${name()})`,
    random.chance(0.15) && `\n\`\`\`ts\nconst ${name()} = await handlers[${name()}](${name()});\n\`\`\``,
  ]
    .filter(Boolean)
    .join("\n");
}
