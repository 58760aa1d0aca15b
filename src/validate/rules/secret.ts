import type { FileRule, Problem } from "../rule.js";

const POLICY = '{ "secret_patterns": ["(?i)shop-[0-9]{8}"] }\n';

export const secret: FileRule = {
  id: "secret",
  description:
    "No file holds a key, token or password, or a match of the policy's `secret_patterns`. The value is never printed.",
  severity: "error",
  passing: { "policy.json": POLICY, "memories/rollout_summaries/deploy.md": "The key is in the team vault.\n" },
  failing: { "policy.json": POLICY, "memories/rollout_summaries/deploy.md": "Deploy with SHOP-20481024.\n" },
  checkFile: ({ secrets }): Problem[] =>
    secrets.map(({ kind, start }) => ({
      at: start,
      message: `This looks like a secret (${kind}). Remove it, and replace the secret if it was ever committed.`,
    })),
};
