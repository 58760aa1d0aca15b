import { ENTITY } from "../../store/entity.js";
import { nameKey } from "../../store/entity-names.js";
import type { View } from "../../store/view.js";
import type { Item } from "../load/item.js";
import type { SearchIndex } from "../search/search-index.js";
import { MOST_FILES, readEntityFiles } from "./entity-files.js";
import type { Question } from "./memories.js";

/** These fields of a header, with the lines that continue them. */
const NAME_FIELDS = /(?<=^["']?(?:title|aliases)["']? *:).*(?:\r?\n[ -].*)*/gm;
const YAML_MARKS = /[,[\]"'\\#\r]|\n *-?/;

/** What the graph knows of the entities that a question names. `subject` is the question's text. */
export async function offerFacts(
  root: View,
  index: SearchIndex,
  { query, asOf, subject }: Question & { subject: string },
  warnings: string[],
): Promise<Item[]> {
  const entities = query.terms.size === 0 ? [] : index.documentsOfType(ENTITY);
  const files = entities.length === 0 ? [] : readEntityFiles(root, index, entities, query);
  const asked = subject
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[ _-]+/g, "-");
  const candidates = files.filter(({ text }) => mayBeNamed(text, asked));
  if (candidates.length === 0) return [];
  const { tellFacts } = await import("./tell-facts.js");
  const items = tellFacts(files, candidates, subject, asOf);
  if (items.length > 0 && entities.length > MOST_FILES) {
    warnings.push(
      `The facts come from ${MOST_FILES} of ${entities.length} entities. "memrepo graph <name>" reads all.`,
    );
  }
  return items;
}

/** A quick look at an unparsed file, so that only the few that pass need parsing. */
function mayBeNamed(text: string, asked: string): boolean {
  const pieces = text.match(NAME_FIELDS)?.flatMap((value) => value.split(YAML_MARKS)) ?? [];
  return pieces.some((piece) => piece.trim() !== "" && asked.includes(nameKey(piece)));
}
