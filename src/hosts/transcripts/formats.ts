import { AGENTS } from "../../store/layout.js";
import { findHost } from "../index.js";
import { aider } from "./aider.js";
import type { Formats } from "./format.js";
import { plain } from "./plain.js";
import { reviewComments } from "./review-comments.js";
import { specStory } from "./specstory.js";

export async function loadFormats(): Promise<Formats> {
  const hosts = await Promise.all(AGENTS.map((agent) => findHost(agent).transcript?.()));
  // The plain format accepts the most, so it is asked last.
  return {
    records: [...hosts.flatMap((host) => host?.format ?? []), reviewComments, plain],
    histories: [specStory, aider],
  };
}
