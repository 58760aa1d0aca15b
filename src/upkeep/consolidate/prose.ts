import { findNames } from "../../language/compare/index.js";
import { askModel } from "../../language/model/ask.js";
import { ModelError } from "../../language/model/request.js";
import { findObjection } from "../../review/gates/checks.js";
import { PROPOSED } from "../../review/inbox/admission.js";
import { isDigest } from "../../store/digest.js";
import type { Root } from "../../store/root.js";
import { count, oneLine } from "../../text/lines.js";
import { readPackageFile } from "../../text/package-files.js";
import type { RevisionProposal } from "./proposal.js";

const LONGEST_SUMMARY = 400;
const REPLY_SCHEMA = {
  type: "object",
  properties: { summary: { type: "string" } },
  required: ["summary"],
  additionalProperties: false,
};

/** Has the user's model write the summaries of digests, in place. The lines stay the members' own words. */
export async function writeSummaries(root: Root, proposals: readonly RevisionProposal[]): Promise<string[]> {
  const { settings, project, onProgress } = root;
  const system = readPackageFile("templates/digest-prompt.md");
  const warnings: string[] = [];
  let unfounded = 0;
  try {
    for (const { draft, revision } of proposals.filter(({ draft }) => isDigest(draft) && draft.body !== "")) {
      onProgress?.(`Asking the model about ${draft.title}…`);
      const prompt = `${draft.title}\n${draft.body.replace(/ \[\[.*\]\]$/gm, "")}`;
      const reply = await askModel<{ summary: string }>(settings, { system, prompt, schema: REPLY_SCHEMA, project });
      const summary = oneLine(reply.summary);
      if (!isFounded(summary, prompt) || findObjection({ ...draft, summary, body: "" }, PROPOSED)) unfounded += 1;
      else {
        const [change] = revision.changes;
        draft.summary = summary;
        change.fields = { ...change.fields, summary, summary_by: "model" };
      }
    }
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    warnings.push(`The model failed, so the rules wrote the summaries: ${error.message}`);
  } finally {
    onProgress?.("");
  }
  if (unfounded > 0)
    warnings.push(
      `Dropped ${count(unfounded, "summary", "summaries")} of the model's that the memories do not back up.`,
    );
  return warnings;
}

/** It brings no name or number of its own. */
function isFounded(summary: string, material: string): boolean {
  const known = material.replaceAll("\\", "").toLowerCase();
  const claims = [...findNames(summary), ...(summary.match(/\d+/g) ?? [])];
  return summary !== "" && summary.length <= LONGEST_SUMMARY && claims.every((claim) => known.includes(claim));
}
