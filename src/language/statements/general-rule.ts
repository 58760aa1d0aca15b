import { extractStatements } from "./index.js";

/** Whether a text states, in so many words, a rule for nearly any task. Nothing else lets a model or agent choose `core`. */
export function statesGeneralRule(text: string): boolean {
  return extractStatements([{ id: "", role: "user", text }]).some(({ isStandingRule }) => isStandingRule);
}
