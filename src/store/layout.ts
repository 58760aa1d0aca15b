export const DEFAULT_ROOT = ".agent-memory";
export const CONFIG_FILE = "config.yaml";
export const POLICY_FILE = "policy.json";
export const RECALL_CHECKS_FILE = "recall-checks.yaml";
export const MEMORIES = "memories";
export const INDEX_FILE = "memories/memory_index.md";
export const SIDECAR = "memory-sidecar";
export const PERSONAL = "personal_memory";
/** Relative to the project. */
export const HANDOFF_FILE = "docs/progress.md";

/** The layers whose files need every required field. */
export const DURABLE_LAYERS = ["core", "platform", "learnings"] as const;
export const TRACKED_LAYERS = [...DURABLE_LAYERS, "rollout_summaries"] as const;
export const PRIVATE_LAYERS = ["sessions", "evidence", "personal"] as const;
export const LAYERS = [...TRACKED_LAYERS, ...PRIVATE_LAYERS] as const;
/** The sections of the project's instruction files. They are read where they are, so this layer has no folder. */
export const INSTRUCTIONS = "instructions";
export const SEARCH_LAYERS = [...TRACKED_LAYERS, INSTRUCTIONS, ...PRIVATE_LAYERS] as const;
export const PROFILES = ["minimal", "full"] as const;
export const AGENTS = ["claude-code", "codex", "gemini-cli", "cursor", "copilot", "opencode"] as const;

export type Agent = (typeof AGENTS)[number];
export type DurableLayer = (typeof DURABLE_LAYERS)[number];
export type Layer = (typeof LAYERS)[number];
export type SearchLayer = (typeof SEARCH_LAYERS)[number];
export type Profile = (typeof PROFILES)[number];

export const LAYER_FOLDERS: Record<Layer, string> = {
  core: "memories/core",
  platform: "memories/platform",
  learnings: "memories/learnings",
  rollout_summaries: "memories/rollout_summaries",
  sessions: "memory-sidecar/sessions",
  evidence: "memory-sidecar/evidence",
  personal: PERSONAL,
};

export const PRIVATE_FOLDERS = [
  ...["cache", "indexes", "sessions", "evidence"].map((name) => `${SIDECAR}/${name}`),
  PERSONAL,
];

/** Private files that only format 1 has. While one is there, the migration has work to do. */
export const FORMAT_1_FILES = {
  rules: `${SIDECAR}/sessions/inbox/distilled.json`,
  model: `${SIDECAR}/sessions/inbox/read-by-model.json`,
  notes: `${SIDECAR}/indexes/sessions.json`,
  judgements: `${SIDECAR}/sessions/inbox/judgements.json`,
  search: `${SIDECAR}/indexes/search`,
};

export function layerOf(path: string): Layer | undefined {
  return LAYERS.find((layer) => path.startsWith(`${LAYER_FOLDERS[layer]}/`));
}

export function isDurable(layer: string | undefined): layer is DurableLayer {
  return DURABLE_LAYERS.includes(layer as DurableLayer);
}

export function isPrivate(layer: string | undefined): boolean {
  return PRIVATE_LAYERS.includes(layer as (typeof PRIVATE_LAYERS)[number]);
}

/** A README describes its folder and is not a memory. */
export function isMemoryPath(path: string): boolean {
  return /\.md$/i.test(path) && !/(?:^|\/)README\.md$/i.test(path);
}

/** The types of the notes that capture writes into the sessions layer. */
export const SESSION_SUMMARY = "session-summary";
export const DAILY_SUMMARY = "daily-summary";

/** The file of a round's summary. */
export function roundPath(name: string): string {
  return `${LAYER_FOLDERS.rollout_summaries}/${name}.md`;
}

const PRIVATE_PATH = new RegExp(`^(?:${PRIVATE_FOLDERS.join("|")})(?:$|/(?!README\\.md$))`);

/** Whether a path of the root is one that git must not track. */
export function isPrivatePath(path: string): boolean {
  return PRIVATE_PATH.test(path);
}

export const USER_ORIGIN = "~/.agent-memory";

/** A memory can be superseded only from its own rank or a lower one: the project's is 0. */
export function rankOf(origin: string | undefined): number {
  return origin === undefined ? 0 : origin === USER_ORIGIN ? 2 : 1;
}
