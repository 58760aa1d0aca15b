import { durableFields } from "../header.js";
import type { FileRule, Problem } from "../rule.js";

const PATH = "memories/learnings/retries.md";
const UNQUOTED_LINE = /^(title|summary):[ \t]+([^\s"'>|#].*)$/gm;
const SENTENCE_END = /[.!?。！？]$/;

export const cutValue: FileRule = {
  id: "cut-value",
  description: "No title or summary loses its end to a `#`, which after a space starts a comment in YAML.",
  severity: "warning",
  passing: { [PATH]: { header: ['summary: "The fix in #12 made retries safe."', "title: Retries # to be renamed"] } },
  failing: { [PATH]: { header: ["summary: The fix in #12 made retries safe."] } },
  checkFile(file): Problem[] {
    const { text, frontmatter } = file;
    if (frontmatter.kind !== "closed" || !durableFields(file)) return [];
    const header = text.slice(frontmatter.headerStart, frontmatter.headerEnd);
    if (!header.includes(" #")) return [];
    return [...header.matchAll(UNQUOTED_LINE)].flatMap(([, name = "", value = ""]) => {
      if (!isCut(name, value)) return [];
      return { at: [name], message: `The ${name} ends at "#", which starts a comment. Put it in double quotes.` };
    });
  },
};

// A comment that is meant has a space after its "#", and follows a title or a whole sentence.
function isCut(name: string, value: string): boolean {
  const mark = value.indexOf(" #");
  if (mark === -1) return false;
  return /\S/.test(value[mark + 2] ?? "") || (name === "summary" && !SENTENCE_END.test(value.slice(0, mark).trimEnd()));
}
