import { blockPattern } from "../../text/marked-block.js";

/** What `export` puts around its block in a host's instruction file. The first line goes on with a notice. */
export const EXPORT_BEGIN = "<!-- memrepo:export:begin";
export const EXPORT_END = "<!-- memrepo:export:end -->";
export const EXPORT_BLOCK = blockPattern({ begin: EXPORT_BEGIN, end: EXPORT_END });
