export const KINDS = ["preference", "growth", "life"] as const;
export type Kind = (typeof KINDS)[number];

/** Something that the user once said of themselves. */
export interface Signal {
  day: string;
  kind: Kind;
  text: string;
  /** `<session>#<turn id>`, the id of a personal memory, or empty for a line that the user typed into the log. */
  source: string;
}

/** The session of a turn. Any other signal is an occasion of its own. */
export function occasionOf({ source, day }: Signal): string {
  return source.replace(/#[^#]*$/, "") || day;
}

/** A forked session repeats its parent's turns under their ids. Ids that merely count from 1 say nothing of that. */
export function turnOf(source: string): string {
  return /#([^#]{20,})$/.exec(source)?.[1] ?? source;
}
