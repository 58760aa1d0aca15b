/** What `export` puts around its block in a host's instruction file. The first line goes on with a notice. */
export const EXPORT_BEGIN = "<!-- memrepo:export:begin";
export const EXPORT_END = "<!-- memrepo:export:end -->";
export const EXPORT_BLOCK = new RegExp(`^${EXPORT_BEGIN}[\\s\\S]*?^${EXPORT_END}`, "m");
