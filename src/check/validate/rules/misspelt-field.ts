import { durableFields } from "../header.js";
import { type FileRule, type Problem, quote } from "../rule.js";

const PATH = "memories/learnings/retries.md";
/** A misspelt required field is reported as missing. */
const OPTIONAL =
  "ring tags paths commands guard cites relations confidence importance created expires category aliases attributes waive".split(
    " ",
  );
/** In a shorter name, one other letter makes another word. */
const SHORTEST_WITH_TYPO = 6;
const OTHER_WORDS = new Map([
  ["expiry", "expires"],
  ["expiration", "expires"],
  ["alias", "aliases"],
]);

export const misspeltField: FileRule = {
  id: "misspelt-field",
  description: "No unknown field is nearly the name of an optional one that the header lacks. It would have no effect.",
  severity: "warning",
  passing: { [PATH]: { header: ["tags: [http]", "ticket: 212"] } },
  failing: { [PATH]: { header: ["tag: [http]"] } },
  checkFile(file): Problem[] {
    const fields = durableFields(file) ?? {};
    return Object.keys(fields).flatMap((typed) => {
      const meant = namesLike(typed).find((name) => !(name in fields));
      if (meant === undefined) return [];
      return { at: [typed], message: `The field ${quote(typed)} has no effect. Did you mean ${quote(meant)}?` };
    });
  },
};

/** Thousands of files use the same few names. */
const knownNames = new Map<string, string[]>();

function namesLike(typed: string): string[] {
  const names = knownNames.get(typed) ?? OPTIONAL.filter((name) => isSpellingOf(name, typed.toLowerCase()));
  knownNames.set(typed, names);
  return names;
}

function isSpellingOf(name: string, typed: string): boolean {
  if ([name, `${name}s`].includes(typed) || name === `${typed}s` || OTHER_WORDS.get(typed) === name) return true;
  if (name.length < SHORTEST_WITH_TYPO || Math.abs(name.length - typed.length) > 1) return false;
  // One letter is added, dropped or changed, or two are swapped.
  const at = [...name].findIndex((letter, place) => letter !== typed[place]);
  if (at < 0) return true;
  const [right, wrong] = [name.slice(at), typed.slice(at)];
  const isSwap = wrong === `${right[1]}${right[0]}${right.slice(2)}`;
  return isSwap || right === wrong.slice(1) || right.slice(1) === wrong || right.slice(1) === wrong.slice(1);
}
