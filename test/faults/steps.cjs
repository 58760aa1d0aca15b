// Splits a process's writing into steps, from outside the product. Tests import it, or preload it with --require.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { join } = require("node:path");

/** Every file and folder below `dir`, but for git's objects and logs, which only grow. A folder's content is null. */
function readState(dir, below = "", state = {}) {
  for (const entry of fs.readdirSync(join(dir, below), { withFileTypes: true })) {
    const path = join(below, entry.name);
    if (/\.git\/(?:objects|logs|hooks)$/.test(path)) continue;
    state[path] = entry.isDirectory() ? null : fs.readFileSync(join(dir, path), "latin1");
    if (entry.isDirectory()) readState(dir, path, state);
  }
  return state;
}

/** Calls `onStep(call, path)` before each change below `dir`, and in the middle of each write. Returns the way back. */
function watchSteps(dir, onStep) {
  const real = { ...fs };
  const { spawnSync } = childProcess;
  const opened = new Map();
  const pathOf = (file) => opened.get(file) ?? String(file);
  const wrapped = [];
  let isNested = false;

  function wrap(call, around) {
    wrapped.push(call);
    fs[call] = (...args) => {
      if (isNested || !pathOf(args[0]).startsWith(dir)) return real[call](...args);
      isNested = true;
      try {
        return around(() => onStep(call, pathOf(args[0])), ...args);
      } finally {
        isNested = false;
      }
    };
  }

  for (const call of ["renameSync", "unlinkSync", "rmSync", "rmdirSync", "truncateSync", "mkdirSync"]) {
    wrap(call, (step, ...args) => {
      if (call !== "mkdirSync" || !fs.existsSync(args[0])) step();
      return real[call](...args);
    });
  }
  for (const call of ["writeFileSync", "appendFileSync"]) {
    wrap(call, (step, file, content, options) => {
      const bytes = Buffer.from(content);
      step();
      real[call](file, bytes.subarray(0, bytes.length >> 1), options);
      if (bytes.length === 0) return;
      step();
      real.appendFileSync(file, bytes.subarray(bytes.length >> 1));
    });
  }
  wrap("openSync", (step, path, flags, mode) => {
    if (!/[wa]/.test(flags)) return real.openSync(path, flags, mode);
    step();
    const descriptor = real.openSync(path, flags, mode);
    opened.set(descriptor, path);
    return descriptor;
  });
  wrap("closeSync", (_, descriptor) => opened.delete(descriptor) && real.closeSync(descriptor));
  childProcess.spawnSync = (program, args, options) => {
    if (args.includes("update-ref")) onStep("update-ref", dir);
    return spawnSync(program, args, options);
  };
  syncBuiltinESMExports();

  return () => {
    for (const call of wrapped) fs[call] = real[call];
    Object.assign(childProcess, { spawnSync });
    syncBuiltinESMExports();
  };
}

function systemError(code, path) {
  return Object.assign(new Error(code), { code, path });
}

if (process.env.FAULT) {
  const { dir, record, signal, atStep, atPath, failWith } = JSON.parse(process.env.FAULT);
  const states = [];
  let steps = 0;
  watchSteps(dir, (call, path) => {
    if (failWith) throw systemError(failWith, path);
    if (record) states.push(readState(dir));
    if (steps++ === atStep || (call === "renameSync" && atPath && path.includes(atPath))) {
      process.kill(process.pid, signal);
    }
  });
  if (record) process.on("exit", () => fs.writeFileSync(record, JSON.stringify(states)));
}

module.exports = { readState, systemError, watchSteps };
