import { byCodeUnit } from "../../../text/lines.js";
import type { Rule } from "../rule.js";
import { DUPLICATE_RULES } from "./duplicates.js";
import { FIELD_RULES } from "./fields.js";
import { LAYOUT_RULES } from "./layout.js";
import { LINK_RULES } from "./links.js";
import { SAFETY_RULES } from "./safety.js";
import { SCHEMA_RULES } from "./schema.js";
import { STALENESS_RULES } from "./staleness.js";
import { SUPERSEDES_RULES } from "./supersedes.js";

/** Every rule, in order of id. */
export const RULES: readonly Rule[] = [
  ...SCHEMA_RULES,
  ...FIELD_RULES,
  ...SAFETY_RULES,
  ...SUPERSEDES_RULES,
  ...LINK_RULES,
  ...LAYOUT_RULES,
  ...STALENESS_RULES,
  ...DUPLICATE_RULES,
].sort((first, second) => byCodeUnit(first.id, second.id));
