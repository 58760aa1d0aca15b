import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Root } from "../../store/root.js";
import { type Forge, type ForgeName, type PullRequest, type Repository, toOrigin } from "./forge.js";
import { github } from "./github.js";
import { gitlab, namedGitLab } from "./gitlab.js";

const ADDRESS =
  /^(?:(https?|ssh|git):\/\/)?(?:[^/]*@)?(\w[\w.-]+)(?:(:\d+)\/|:\/?|\/)((?:[\w.%~-]+\/)+[\w.%-]+?)(?:\.git)?\/?$/;
const SSH_HOSTS = /^(?:ssh|altssh)\.(?=github\.com$|gitlab\.com$|bitbucket\.org$|dev\.azure\.com$)/;

/** Undefined for an address that names no host. */
export function readRepository(url: string): Repository | undefined {
  const [, scheme, name, port = "", path] = ADDRESS.exec(url) ?? [];
  if (!name || !path || (!scheme && !url.includes(":"))) return undefined;
  if (scheme?.startsWith("http")) return { origin: `${scheme}://${name.toLowerCase()}${port}`, path };
  return { origin: `https://${resolveAlias(name).toLowerCase().replace(SSH_HOSTS, "")}`, path };
}

/** `ssh -G` only prints the user's settings for a name. */
function resolveAlias(name: string): string {
  const config = join(homedir(), ".ssh", "config");
  if (!existsSync(config)) return name;
  const { stdout } = spawnSync("ssh", ["-G", "-F", config, name], {
    encoding: "utf8",
    timeout: 5000,
    windowsHide: true,
  });
  return /^hostname (\S+)/m.exec(stdout ?? "")?.[1] ?? name;
}

/** Which forge a repository is on, as far as its name, the settings or the environment tell. */
export function forgeNameOf({ settings }: Root, repository: Repository | undefined): ForgeName | undefined {
  const { GITHUB_API_URL, GH_HOST } = process.env;
  const { origin = "" } = repository ?? {};
  if (settings.forge !== "auto") return settings.forge;
  if (/\bgitlab\b/.test(origin) || (origin && origin === toOrigin(namedGitLab()))) return "gitlab";
  if (/^https:\/\/github\.(?!com.)[\w-]+\b[\w.-]*(?::\d+)?$|\.ghe\.com$/.test(origin) || origin === toOrigin(GH_HOST))
    return "github";
  if (otherRequestPage(repository, { head: "", base: "" })) return undefined;
  return GITHUB_API_URL ? "github" : namedGitLab() ? "gitlab" : undefined;
}

export function openForge(root: Root, name: ForgeName, repository: Repository | undefined): Forge {
  // In CI, the environment names the repository too.
  const path = repository?.path ?? process.env[name === "github" ? "GITHUB_REPOSITORY" : "CI_PROJECT_PATH"] ?? "";
  return { github, gitlab }[name](root, { origin: repository?.origin, path });
}

/** The forges of which memrepo knows only the page for a new request. */
export function otherRequestPage(
  repository: Repository | undefined,
  { head, base }: Pick<PullRequest, "head" | "base">,
): string | undefined {
  const { origin, path = "" } = repository ?? {};
  if (origin === "https://bitbucket.org")
    return `${origin}/${path}/pull-requests/new?${new URLSearchParams({ source: head, dest: base })}`;
  if (origin !== "https://dev.azure.com") return undefined;
  const page = path.replace(/^v3\/(.*)\/([^/]+)$/, "$1/_git/$2");
  return `${origin}/${page}/pullrequestcreate?${new URLSearchParams({ sourceRef: head, targetRef: base })}`;
}
