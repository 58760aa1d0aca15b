import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect } from "vitest";

/** One Claude Code session in a project, through the built hook. Each call gives the context or the refusal, or "". */
export function session({ dir, run }, { cwd = dir, session_id = randomUUID() as string, ...always } = {}) {
  function raw(payload, options = {}) {
    const { status, stdout, stderr } = run(["hook"], { input: JSON.stringify(payload), ...options });
    expect([status, stderr]).toEqual([0, ""]);
    return JSON.parse(stdout);
  }
  function send(hook_event_name, fields = {}) {
    const answer = raw({ hook_event_name, session_id, cwd, ...always, ...fields }).hookSpecificOutput ?? {};
    return answer.permissionDecision
      ? `${answer.permissionDecision}: ${answer.permissionDecisionReason}`
      : (answer.additionalContext ?? "");
  }
  const use = (tool_name, tool_input, fields = {}) => send("PreToolUse", { tool_name, tool_input, ...fields });
  return {
    id: session_id,
    raw,
    send,
    use,
    start: (source = "startup") => send("SessionStart", { source }),
    ask: (prompt) => send("UserPromptSubmit", { prompt }),
    read: (path, fields = {}) => use("Read", { file_path: join(dir, path) }, fields),
    edit: (path, old_string = "a", new_string = "b") =>
      use("Edit", { file_path: join(dir, path), old_string, new_string }),
    shell: (command) => use("Bash", { command }),
  };
}
