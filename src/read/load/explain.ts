import { readView } from "../../store/inherited.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import { statusAmong } from "../../store/memory.js";
import type { View } from "../../store/view.js";
import type { LoadResult } from "./result.js";
import { ringOf } from "./ring-zero.js";
import type { Request } from "./select.js";
import type { Trigger } from "./triggers.js";
import { isForAgent } from "./triggers.js";

type Explanation = NonNullable<LoadResult["explanation"]>;

const GIVEN_BECAUSE: Record<Trigger, (memory: Memory) => string> = {
  always: () => "it is in Ring 0",
  path: ({ paths }) => `a file is within its paths (${paths.join(" ")})`,
  cite: () => "it cites a file in hand",
  command: ({ commands }) => `the command is one of its commands (${commands.join(", ")})`,
  edit: ({ commands }) => `rules on finishing work (${commands.join(", ")}) come at the first edit`,
  words: () => "it shares specific words with the task",
};

/** Why each tracked memory was or was not given: those that were come first. */
export function explain(view: View, request: Request, { items, omitted }: LoadResult): Explanation {
  const { memories } = readView(view, TRACKED_LAYERS);
  const statusOf = statusAmong(memories);
  const given = new Map(items.map((item) => [item.id, item]));
  const leftOut = new Map(omitted.map(({ id, reason }) => [id, reason]));
  const lines = memories.map((memory) => {
    const { id } = memory;
    const item = given.get(id);
    if (item)
      return {
        id,
        given: true,
        reason: item.trigger ? GIVEN_BECAUSE[item.trigger](memory) : `it is among the newest of ring ${item.ring}`,
      };
    const status = statusOf(memory);
    return {
      id,
      given: false,
      reason: status === "active" ? (leftOut.get(id) ?? whyNot(memory, request)) : `it is ${status}`,
    };
  });
  return lines.sort((first, second) => Number(second.given) - Number(first.given));
}

function whyNot(memory: Memory, { agent, ring, task, files, commands = [] }: Request): string {
  if (!isForAgent(memory, agent)) return `it is for ${memory.appliesTo.join(", ")} only`;
  if (ringOf(memory) > ring) return `it is in ring ${ringOf(memory)}, and this load ends at ring ${ring}`;
  const isScoped = memory.paths.length > 0;
  const reasons = [
    isScoped && `no file in hand is within its paths (${memory.paths.join(" ")})`,
    memory.commands.length > 0 && `no command starts with ${memory.commands.join(" or ")}`,
    !isScoped && files.length > 0 && "it has no paths and cites none of these files",
    memory.commands.length === 0 && commands.length > 0 && "it has no commands",
    task !== "" && !(isScoped && files.length > 0) && "it shares too few specific words with the task",
  ];
  return reasons.filter(Boolean).join("; ") || "no task, path or command was given";
}
