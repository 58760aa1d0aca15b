// Preloaded into a measured process: prints its peak resident memory in kilobytes as the last line.
const { existsSync, readFileSync, writeSync } = require("node:fs");

process.on("exit", () => {
  // On Linux, maxRSS also counts the parent's memory at the time of the fork.
  const status = existsSync("/proc/self/status") ? readFileSync("/proc/self/status", "utf8") : "";
  writeSync(1, `\n${/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS}\n`);
});
