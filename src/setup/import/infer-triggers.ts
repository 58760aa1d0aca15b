import { posix } from "node:path";
import { coversAny } from "../../read/load/globs.js";
import { finishesWork } from "../../read/load/triggers.js";
import { listProjectFiles, pathLocator } from "../../store/cite/locate-paths.js";
import { findMentions } from "../../store/cite/mentions.js";
import type { Root } from "../../store/root.js";
import { projectPath } from "../../store/root.js";
import { asList, groupBy } from "../../text/list.js";
import type { Entry } from "./entry.js";
import { PLACES } from "./formats/places.js";
import { OCCASIONAL_TOPIC } from "./split/kind.js";

/** What a heading may be about, with the files and commands that usually go with it. Globs that match nothing are dropped. */
const TOPICS: Array<[heading: RegExp, globs: string[], commands?: string[]]> = [
  [
    /\btest|测试|測試|テスト|테스트/i,
    ["**/*.{test,spec}.*", "**/*_test.*", "**/test_*", "**/{test,tests,__tests__}/**"],
  ],
  [/\bdoc(?:s|umentation)?\b|readme|文档|文檔|ドキュメント|문서/i, ["**/*.{md,mdx,rst}"]],
  [/\b(?:css|styling|styles)\b|样式|樣式|スタイリング|스타일링/i, ["**/*.{css,scss,less}", "**/{style,styles}/**"]],
  [/\bci\b|github actions/i, [".github/workflows/**", ".gitlab-ci.yml"]],
  [/i18n|locali[sz]|translat|国际化|本地化|多言語|翻訳|번역/i, ["**/{locale,locales,i18n}/**"]],
  [/commit|\bgit(?:hub)?\b(?! actions)|branch|提交|分支|コミット|ブランチ|커밋|브랜치/i, [], ["git commit"]],
  [/\bpull requests?\b|\bprs?\b|プルリク|풀 리퀘스트/i, [], ["gh pr"]],
];
const RUNNER =
  /^(?:git|gh|npm|npx|pnpm|yarn|bunx?|deno|cargo|go|make|just|uv|poetry|pytest|ruff|docker|dotnet|mvn|bundle|\.\/\S+)\b/;
const COMMAND_WORDS = /^\S+(?: [a-z][\w:-]*(?= |$)){0,2}/;
const CODE_SPAN = /`([^`\n]{2,200})`/g;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|php|java|kt|swift|cs|c|cc|cpp|h|dart|exs?|scala|lua)$/;
const MOST_TRIGGERS = 8;
/** A folder with more than this share of the files says nothing of a section's subject. */
const WIDEST_SHARE = 0.5;

export interface Inferred {
  paths: string[];
  commands: string[];
}

/** Works out which files and commands a section is about, from its headings and what it mentions. */
export class TriggerGuesser {
  readonly #files: string[];
  readonly #folderNames: Set<string>;
  readonly #locate: (written: readonly string[]) => string[];

  constructor(root: Root) {
    const own = `${projectPath(root, "")}/`;
    this.#files = listProjectFiles(root).filter((file) => !file.startsWith(own));
    this.#folderNames = new Set(this.#files.flatMap((file) => file.split("/").slice(0, -1)));
    this.#locate = pathLocator(root, this.#files);
  }

  guess(entry: Entry): Inferred {
    const { summary, body } = entry.draft;
    const heading = headingsOf(entry).join("\n");
    const topics = TOPICS.filter(([pattern, , commands]) =>
      pattern.test(commands ? `${heading}\n${summary}` : heading),
    );
    const text = `${summary}\n${body}`;
    const spans = [...text.matchAll(CODE_SPAN)].map(([, code = ""]) => code);
    const lines = [...spans, ...body.split("\n")].map((line) => line.trim().replace(/^\$ /, ""));
    const run = lines.flatMap((line) => (RUNNER.test(line) ? (COMMAND_WORDS.exec(line)?.[0] ?? []) : []));
    const commands = asList([
      ...topics.flatMap(([, , words = []]) => words),
      ...run.filter((words) => words.includes(" ")),
    ]);
    // With paths, a rule on committing or testing would no longer come at the first edit.
    const finishing = isOccasional(entry) ? [] : commands.filter(finishesWork);
    if (finishing.length > 0)
      return {
        paths: [],
        commands: asList([...withoutLonger(finishing), ...withoutLonger(commands)]).slice(0, MOST_TRIGGERS),
      };

    const written = [...spans.filter((code) => /^\S*[/*]\S*$/.test(code)), ...findMentions(text, 0).keys()];
    const mentioned = this.#locate(
      written.slice(0, 100).map((path) => path.replace(/<[^>]*>|\[[^\]]*\]|\{[^,}]*\}/g, "*")),
    );
    // The nearest heading that names a place is the most exact.
    const named =
      headingsOf(entry)
        .map((one) => this.#named(one))
        .findLast((places) => places.length > 0) ?? [];
    const paths = asList([...topics.flatMap(([, globs]) => globs), ...named, ...mentioned]);
    return {
      paths: withoutCovered(
        paths.filter((glob) => glob !== entry.file.name && !PLACES.instructions.test(glob) && this.#isTelling(glob)),
      ).slice(0, MOST_TRIGGERS),
      commands: withoutLonger(commands.filter((words) => !finishesWork(words))),
    };
  }

  /** The folders, and the files at the top, that are called as a word of a heading is. */
  #named(heading: string): string[] {
    const words = (heading.toLowerCase().match(/[a-z][\w-]{2,}/g) ?? []).flatMap((word) => [word, `${word}s`]);
    return [
      ...words.filter((word) => this.#folderNames.has(word)).map((name) => `**/${name}/**`),
      ...this.#files.filter((file) => !file.includes("/") && words.includes(file.toLowerCase().replace(/\..*/, ""))),
    ];
  }

  /** The project's main languages, for a rule on code in general. */
  sourceGlobs(): string[] {
    const sources = this.#files.filter((file) => SOURCE_FILE.test(file));
    const common = [...groupBy(sources, (file) => posix.extname(file))].filter(
      ([, own]) => own.length >= sources.length / 20,
    );
    return common.map(([extension]) => `**/*${extension}`);
  }

  #isTelling(glob: string): boolean {
    const matched = this.#files.filter((file) => coversAny([glob], [file])).length;
    return matched > 0 && matched <= Math.max(1, WIDEST_SHARE * this.#files.length);
  }
}

function withoutCovered(globs: readonly string[]): string[] {
  return globs.filter(
    (glob) => !globs.some((other) => other !== glob && other.endsWith("/**") && coversAny([other], [glob])),
  );
}

function withoutLonger(commands: readonly string[]): string[] {
  const unique = asList(commands);
  return unique.filter((words) => !unique.some((other) => words.startsWith(`${other} `))).slice(0, MOST_TRIGGERS);
}

/** The outermost heading is the document's title, which says nothing of one section. */
export function headingsOf({ piece: { headings = [] }, draft: { title } }: Entry): string[] {
  return [...headings.slice(1), title.slice(title.indexOf(": ") + 1)];
}

/** It is about a task that comes up now and then, such as a release. */
export function isOccasional(entry: Entry): boolean {
  return headingsOf(entry).some((heading) => OCCASIONAL_TOPIC.test(heading));
}

/** A rule that names only single source files names them as examples. */
export function namesOnlyExamples(paths: readonly string[]): boolean {
  return paths.every((path) => SOURCE_FILE.test(path) && !path.includes("*"));
}
