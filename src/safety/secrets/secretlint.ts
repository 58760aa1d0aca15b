import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Secret } from "./span.js";
import { isExample, isPlaceholder, isPlainWord, looksGenerated } from "./values.js";

// secretlint's engine is asynchronous and its rules are not, so they are run directly, and the write gate can use them.
interface Creator {
  meta: { id: string };
  create(context: object, options: object): { file?(source: { content: string }): void };
}

// Text must not be able to switch the check off with a `secretlint-disable` comment.
const CREATORS = (rules as Creator[]).filter(({ meta }) => !meta.id.endsWith("filter-comments"));
// A prefixed token or a login in a URL. The rules cost 0.2 ms a file, and our own finders know their other shapes.
const MAY_MATCH = /[_.-][A-Za-z\d]{20}|:\/\/[^\s/@]{3,300}@/;
const URL_PASSWORD = /:\/\/[^\s:/]*:([^\s@]+)@/;

/** What secretlint's recommended rules find, less the examples that documentation is full of. */
export function findSecretlintSecrets(content: string): Secret[] {
  const found: Secret[] = [];
  if (!MAY_MATCH.test(content)) return found;
  for (const creator of CREATORS) {
    const kind = creator.meta.id.replace("@secretlint/secretlint-rule-", "secretlint ");
    const report = ({ range: [start, end] }: { range: [number, number] }): void => {
      // A URL is taken up to the next space, past the end of its code span.
      const [match = ""] = content.slice(start, end).split(/`(?!.*@)/s);
      if (isReal(match)) found.push({ kind, start, end: start + match.length });
    };
    // Its messages repeat the secret, so none is ever worded.
    creator.create({ report, createTranslator: () => (): void => {} }, {}).file?.({ content });
  }
  return found;
}

function isReal(match: string): boolean {
  const password = URL_PASSWORD.exec(match)?.[1];
  if (password === undefined) return !isExample(match) && (/\s|:\/\//.test(match) || looksGenerated(match));
  return !(isExample(password) || isPlaceholder(password) || password.split("_").every(isPlainWord));
}
