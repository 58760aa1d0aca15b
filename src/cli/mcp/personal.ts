import { PERSONAL, SEARCH_LAYERS } from "../../store/layout.js";

export const OPEN_LAYERS = SEARCH_LAYERS.filter((layer) => layer !== "personal");

export const NOT_SHARED =
  'Personal memory is not shared with agents. The user can allow it with "memrepo config set personal.share true".';

/** A warning about a personal file gives away its name, which is made from its words. */
export function isAboutPersonal(warning: string): boolean {
  return warning.includes(`${PERSONAL}/`);
}
