import { spawnSync } from "node:child_process";

/** What a forge's own command line has stored for one host. Its variables are hidden, or it would give them for any host. */
export function storedToken(program: "gh" | "glab", args: readonly string[]): string | undefined {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(?:GH|GITHUB|GITLAB|GL|OAUTH)_.*TOKEN$/.test(name)),
  );
  const { status, stdout } = spawnSync(program, args, { env, encoding: "utf8", timeout: 10_000, windowsHide: true });
  return status === 0 ? /^\S+$/.exec(stdout.trim())?.[0] : undefined;
}

/** A setting such as GITLAB_HOST, with or without its scheme. */
export function toOrigin(host: string | undefined): string | undefined {
  const url = host && (host.includes("://") ? host : `https://${host}`);
  return url && URL.canParse(url) ? new URL(url).origin : undefined;
}
