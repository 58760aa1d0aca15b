// Installs the clients, then runs the suite, mock model included, in a network namespace of its own.
import { spawnSync } from "node:child_process";
import { installClients } from "./install.js";

const NAMESPACE = process.getuid?.() === 0 ? ["-n"] : ["-r", "-n"];
const WITH_LOOPBACK = [...NAMESPACE, "sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];

if (spawnSync("unshare", [...WITH_LOOPBACK, "true"], { stdio: "inherit" }).status !== 0) {
  console.error('No network namespace could be made. This suite needs Linux, "ip", and the right to "unshare -r -n".');
  process.exit(2);
}
installClients();
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--mode", "clients", ...process.argv.slice(2)];
process.exitCode =
  spawnSync("unshare", [...WITH_LOOPBACK, process.execPath, ...vitest], { stdio: "inherit" }).status ?? 1;
