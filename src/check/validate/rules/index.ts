import type { Rule } from "../rule.js";
import { brokenLink } from "./broken-link.js";
import { brokenRelation } from "./broken-relation.js";
import { brokenWikiLink } from "./broken-wiki-link.js";
import { citedCodeChanged } from "./cited-code-changed.js";
import { citedCodeGone } from "./cited-code-gone.js";
import { controlCharacter } from "./control-character.js";
import { cutValue } from "./cut-value.js";
import { duplicateId } from "./duplicate-id.js";
import { expired } from "./expired.js";
import { frontmatterSchema } from "./frontmatter-schema.js";
import { hiddenInstruction } from "./hidden-instruction.js";
import { hiddenText } from "./hidden-text.js";
import { homePath } from "./home-path.js";
import { ignoredSetting } from "./ignored-setting.js";
import { indexTarget } from "./index-target.js";
import { invalidConfig } from "./invalid-config.js";
import { invalidDate } from "./invalid-date.js";
import { invalidGuard } from "./invalid-guard.js";
import { invalidWaiver } from "./invalid-waiver.js";
import { layerMismatch } from "./layer-mismatch.js";
import { missingExtends } from "./missing-extends.js";
import { missingFolder } from "./missing-folder.js";
import { missingFrontmatter } from "./missing-frontmatter.js";
import { misspeltField } from "./misspelt-field.js";
import { nameClash } from "./name-clash.js";
import { nearDuplicate } from "./near-duplicate.js";
import { nonstandardValue } from "./nonstandard-value.js";
import { outdatedCopy } from "./outdated-copy.js";
import { pipeToShell } from "./pipe-to-shell.js";
import { promptInjection } from "./prompt-injection.js";
import { reviewOverdue } from "./review-overdue.js";
import { ringZeroBudget } from "./ring-zero-budget.js";
import { secret } from "./secret.js";
import { supersededActive } from "./superseded-active.js";
import { supersedesCycle } from "./supersedes-cycle.js";
import { supersedesFork } from "./supersedes-fork.js";
import { supersedesMissing } from "./supersedes-missing.js";
import { supersedesPath } from "./supersedes-path.js";
import { supersedesSelf } from "./supersedes-self.js";
import { symlinkEscape } from "./symlink-escape.js";
import { teamSchema } from "./team-schema.js";
import { trackedPrivateFile } from "./tracked-private-file.js";
import { uncheckedMarkdown } from "./unchecked-markdown.js";
import { unknownAgent } from "./unknown-agent.js";
import { unmatchedPath } from "./unmatched-path.js";
import { unreadableFile } from "./unreadable-file.js";
import { windowsName } from "./windows-name.js";

/** Every rule, in order of id. */
export const RULES: readonly Rule[] = [
  brokenLink,
  brokenRelation,
  brokenWikiLink,
  citedCodeChanged,
  citedCodeGone,
  controlCharacter,
  cutValue,
  duplicateId,
  expired,
  frontmatterSchema,
  hiddenInstruction,
  hiddenText,
  homePath,
  ignoredSetting,
  indexTarget,
  invalidConfig,
  invalidDate,
  invalidGuard,
  invalidWaiver,
  layerMismatch,
  missingExtends,
  missingFolder,
  missingFrontmatter,
  misspeltField,
  nameClash,
  nearDuplicate,
  nonstandardValue,
  outdatedCopy,
  pipeToShell,
  promptInjection,
  reviewOverdue,
  ringZeroBudget,
  secret,
  supersededActive,
  supersedesCycle,
  supersedesFork,
  supersedesMissing,
  supersedesPath,
  supersedesSelf,
  symlinkEscape,
  teamSchema,
  trackedPrivateFile,
  uncheckedMarkdown,
  unknownAgent,
  unmatchedPath,
  unreadableFile,
  windowsName,
];
