import type { Rule } from "../rule.js";
import { controlCharacter } from "./control-character.js";
import { duplicateId } from "./duplicate-id.js";
import { frontmatterSchema } from "./frontmatter-schema.js";
import { ignoredSetting } from "./ignored-setting.js";
import { indexTarget } from "./index-target.js";
import { invalidConfig } from "./invalid-config.js";
import { invalidDate } from "./invalid-date.js";
import { layerMismatch } from "./layer-mismatch.js";
import { missingFolder } from "./missing-folder.js";
import { missingFrontmatter } from "./missing-frontmatter.js";
import { nonstandardValue } from "./nonstandard-value.js";
import { secret } from "./secret.js";
import { supersedesMissing } from "./supersedes-missing.js";
import { supersedesPath } from "./supersedes-path.js";
import { supersedesSelf } from "./supersedes-self.js";
import { teamSchema } from "./team-schema.js";
import { unreadableFile } from "./unreadable-file.js";

/** Every rule, in order of id. */
export const RULES: readonly Rule[] = [
  controlCharacter,
  duplicateId,
  frontmatterSchema,
  ignoredSetting,
  indexTarget,
  invalidConfig,
  invalidDate,
  layerMismatch,
  missingFolder,
  missingFrontmatter,
  nonstandardValue,
  secret,
  supersedesMissing,
  supersedesPath,
  supersedesSelf,
  teamSchema,
  unreadableFile,
];
