import type { Plugin } from "rolldown";

const EAGER = "const childProcess = require('node:child_process');";
const LAZY = "const childProcess = { spawn: (...args) => require('node:child_process').spawn(...args) };";

/** Commander loads `child_process` for a feature that we do not use, at 3 ms a start. */
export function lazyChildProcess(): Plugin {
  return {
    name: "lazy-child-process",
    transform: {
      filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
      handler(code: string): string {
        if (!code.includes(EAGER)) throw new Error("Commander has changed; update scripts/lazy-child-process.ts");
        return code.replace(EAGER, LAZY);
      },
    },
  };
}
