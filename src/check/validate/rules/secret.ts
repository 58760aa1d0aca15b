import type { FileRule, Problem } from "../rule.js";

const POLICY = '{ "secret_patterns": ["(?i)shop-[0-9]{8}"] }\n';

export const secret: FileRule = {
  id: "secret",
  description:
    "No file or file name holds a key, token or password, by memrepo's own detection, secretlint's recommended rules and the policy's `secret_patterns`. The value is never printed, and no comment switches the check off.",
  severity: "error",
  passing: { "policy.json": POLICY, "memories/rollout_summaries/deploy.md": "The key is in the team vault.\n" },
  failing: { "policy.json": POLICY, "memories/rollout_summaries/deploy.md": "Deploy with SHOP-20481024.\n" },
  checkFile: ({ secrets, pathSecrets }): Problem[] => [
    ...pathSecrets.map(({ kind }) => ({
      message: `The file's name looks like a secret (${kind}). Rename it, and replace the secret if it was ever committed.`,
    })),
    ...secrets.map(({ kind, start }) => ({
      at: start,
      message: `This looks like a secret (${kind}). Remove it, and replace the secret if it was ever committed.`,
    })),
  ],
};
