import { claudeCode } from "./claude-code.js";
import type { TranscriptFormat } from "./format.js";
import { plain } from "./plain.js";

/** In order of detection. The plain format accepts the most, so it stays last. */
export const FORMATS: readonly TranscriptFormat[] = [claudeCode, plain];
