import type { Memory } from "../memory.js";
import type { Root } from "../root.js";
import { CitationChecker } from "./survey.js";

const surveys = new WeakMap<object, CitationChecker>();

/** The one survey that the rules of a validation run share. */
export function surveyOf(run: { root: Root }): CitationChecker {
  const survey = surveys.get(run) ?? new CitationChecker(run.root);
  surveys.set(run, survey);
  return survey;
}

/** The three ways to answer a warning about cited code. */
export function describeAnswers({ id }: Memory, revalidateHow = ""): string {
  // People paste what we print, and the id comes from the repository.
  const name = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u.test(id) ? id : "<id>";
  return `If the memory still holds, run memrepo revalidate ${name}${revalidateHow}; if not, memrepo retire or memrepo move it.`;
}
