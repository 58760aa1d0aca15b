import { createRequire } from "node:module";

// Most calls need none of these libraries, and loading one takes longer than a hook's own work.
// The command line's build bundles each as a file of its own; see rolldown.config.ts.
const load = createRequire(import.meta.url);

export const loadYaml = (): typeof import("yaml") => load("yaml");
export const loadAjv2019 = (): typeof import("ajv/dist/2019.js") => load("ajv/dist/2019.js");
export const loadAjv2020 = (): typeof import("ajv/dist/2020.js") => load("ajv/dist/2020.js");
