import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const NPM_TEMPORARY_CLONE = /[\\/]_cacache[\\/]tmp[\\/]git-clone[^\\/]+$/;

/**
 * To prepare `npm install -g <git URL>`, npm runs a second install in a temporary clone. That one inherits `--global`,
 * and so links the clone into the global folder. npm then unpacks through the link and deletes the clone: it reports
 * success and leaves nothing. Putting back the empty folder that npm had made there lets it unpack in the right place.
 * Only a link to that very clone is touched, so `npm link` and `npm install -g .` work as ever.
 */
export function undoLinkToTemporaryClone(checkout, name) {
  const clone = realpathSync(checkout);
  const prefix = process.env.npm_config_global_prefix;
  if (prefix === undefined || !NPM_TEMPORARY_CLONE.test(clone)) return;
  const installed = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() || !existsSync(installed)) return;
  if (realpathSync(installed) !== clone) return;
  unlinkSync(installed);
  mkdirSync(installed);
  carryEngine(clone);
}

/** Such an install also ends up without its dependencies. The command bundles all but ast-grep, so that goes into the package. */
function carryEngine(clone) {
  const scope = "node_modules/@ast-grep";
  const folder = join(clone, scope);
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (name.startsWith("napi")) cpSync(join(folder, name), join(clone, "dist", scope, name), { recursive: true });
}
