/** The part of a rule that a program can check. It can only refuse. */
export type Guard = {
  /** A pattern for a shell command. */
  command?: string;
  /** A pattern for an added line, within the memory's `paths`. */
  text?: string;
  /** Globs of the files that no agent may write. */
  edit?: string[];
  /** A pattern for the commands and lines that pass all the same. */
  unless?: string;
  /** Examples that it must refuse, and that it must pass. */
  bad?: string[];
  good?: string[];
};

export const GUARD_KEYS = ["command", "text", "edit", "unless", "bad", "good"] as const;

/** Keeps what is well formed and not empty. Nothing is trimmed, since a space counts in a pattern. */
export function readGuard(value: unknown): Guard | undefined {
  const fields = (typeof value === "object" && value !== null ? value : {}) as Record<string, unknown>;
  const guard: Guard = {};
  for (const name of GUARD_KEYS) {
    const texts = [fields[name]].flat().filter((text): text is string => typeof text === "string" && text !== "");
    if (texts.length === 0) continue;
    if (name === "edit" || name === "bad" || name === "good") guard[name] = texts;
    else guard[name] = texts.length === 1 ? texts[0] : texts.map((text) => `(?:${text})`).join("|");
  }
  return Object.keys(guard).length > 0 ? guard : undefined;
}

export function describeGuard({ command, text, edit, unless }: Guard): string {
  const refused = [
    command && `commands that match /${command}/`,
    text && `added lines that match /${text}/`,
    edit && `edits of ${edit.join(" ")}`,
  ];
  return `Refuses ${refused.filter(Boolean).join(", and ")}${unless ? `, unless /${unless}/ matches` : ""}.`;
}
