import type { UpkeepResult } from "../review/edits/change.js";

export function isRefused({ reasons }: UpkeepResult): boolean {
  return reasons.length > 0;
}

export function formatUpkeep(result: UpkeepResult, dryRun: boolean | undefined, done: string): string {
  if (isRefused(result)) return ["Nothing written.", ...result.reasons].join("\n");
  if (dryRun) return `Dry run: ${result.path}\n${result.diff}`;
  return result.written ? done : `Nothing to change in ${result.path}`;
}
