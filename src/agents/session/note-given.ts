import { readsAsCorrection } from "../../language/statements/corrections.js";
import type { Root } from "../../store/root.js";
import { noteUsage } from "../../store/usage.js";
import type { SessionEvent } from "./event.js";

/** Counts the memories among what a session was told. Only they have a trigger. */
export function noteGiven(
  root: Root,
  { kind, session = "", prompt = "" }: SessionEvent,
  told: ReadonlyArray<{ id: string; trigger?: string | undefined }>,
): void {
  const given = told.flatMap(({ id, trigger }) => (trigger ? [[id, trigger]] : []));
  if (given.length === 0 && kind !== "start") return;
  noteUsage(root, "uses", {
    session,
    given: Object.fromEntries(given),
    ...(prompt && readsAsCorrection(prompt) && { isLate: true }),
  });
}
