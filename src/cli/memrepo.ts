#!/usr/bin/env node
// Node 22 and later can keep compiled code between runs. It must be asked before the rest loads.
const { enableCompileCache } = process.getBuiltinModule("node:module") as { enableCompileCache?(): void };
enableCompileCache?.();
void import("./main.js").then(({ main }) => main(process.argv.slice(2)));
