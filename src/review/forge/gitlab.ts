import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { type Forge, ForgeApi, type Repository, storedToken, toOrigin, withinLength } from "./forge.js";

/** Guests, below this, are anyone whom a project has let in. */
const REPORTER = 20;
const LONGEST_BODY = 1_000_000;
/** The users behind access tokens are members too. */
const BOT_NAME = /^(?:project|group)_\d+_bot|^service_account_|[-_]bot$/i;

interface MergeRequest {
  iid: number;
  web_url: string;
  merged_at: string | null;
  updated_at: string;
}

interface Note {
  id: number;
  body: string;
  system: boolean;
  created_at: string;
  author: { id: number; username: string; bot?: boolean };
  position?: { new_path?: string; old_path?: string; new_line?: number | null; old_line?: number | null } | null;
}

/** Where the environment says that the user's GitLab is. */
export function namedGitLab(): string | undefined {
  const { CI_API_V4_URL, GITLAB_HOST, GL_HOST, GITLAB_URI } = process.env;
  const host = GITLAB_HOST || GL_HOST || GITLAB_URI;
  const [origin, folder = ""] = [toOrigin(host), /(?<![:/])\/[^/].*/.exec(host ?? "")?.[0]];
  return CI_API_V4_URL || (origin && `${origin}${folder.replace(/(?:\/api\/v4)?\/*$/, "")}/api/v4`);
}

export function gitlab({ onProgress }: Root, { origin, path }: Repository): Forge {
  // A GitLab may live under a path, which its https remotes hold and its projects' names do not.
  const folder = /^\w+:\/\/[^/]+\/(.+\/)api\/v4/.exec(namedGitLab() ?? "")?.[1] ?? "";
  const nameOf = (name: string): string =>
    name.startsWith(folder) && name.includes("/", folder.length) ? name.slice(folder.length) : name;
  const projectOf = (name: string): string => `/projects/${encodeURIComponent(nameOf(name))}`;
  const requests = `${projectOf(path)}/merge_requests`;
  let known: ForgeApi | undefined;
  let team: Set<number> | undefined;

  function api(): ForgeApi {
    if (known) return known;
    const { GITLAB_TOKEN, GITLAB_ACCESS_TOKEN, GL_TOKEN } = process.env;
    const base = namedGitLab() ?? `${origin}/api/v4`;
    // A token of the environment goes to gitlab.com or where the environment says, never to a host that a remote names.
    const given =
      (namedGitLab() || origin === "https://gitlab.com") && (GITLAB_TOKEN || GITLAB_ACCESS_TOKEN || GL_TOKEN);
    const token =
      given || (URL.canParse(base) && storedToken("glab", ["config", "get", "token", "--host", new URL(base).host]));
    if (!token)
      throw new MemrepoError(
        "no-token",
        'There is no token for this GitLab. Run "glab auth login", or set GITLAB_TOKEN and, unless it is gitlab.com, GITLAB_HOST.',
      );
    known = new ForgeApi({ name: "GitLab", base, headers: { Authorization: `Bearer ${token}` }, onProgress });
    return known;
  }

  async function readTeam(): Promise<Set<number>> {
    const ids = new Set<number>();
    for await (const member of api().list<{ id: number; access_level: number }>(`${projectOf(path)}/members/all`))
      if (member.access_level >= REPORTER) ids.add(member.id);
    return ids;
  }

  return {
    async publish({ head, base, title, body, fork }) {
      // A line that starts with a slash would be a quick action.
      const fields = { title, description: withinLength(body.replace(/^\//gm, "\\/"), LONGEST_BODY) };
      const [open] = await api().get<MergeRequest[]>(requests, { source_branch: head, state: "opened" });
      if (open)
        return (await api().call<MergeRequest>("PUT", `${requests}/${open.iid}`, fields)).web_url ?? open.web_url;
      const target = fork && { target_project_id: (await api().call<{ id: number }>("GET", projectOf(path))).id };
      const branches = { source_branch: head, target_branch: base, remove_source_branch: true };
      const address = `${projectOf(fork?.path ?? path)}/merge_requests`;
      return (await api().call<MergeRequest>("POST", address, { ...branches, ...fields, ...target })).web_url;
    },

    newRequestPage({ head, base, fork }) {
      const branches = new URLSearchParams({
        "merge_request[source_branch]": head,
        "merge_request[target_branch]": base,
      });
      return origin && `${origin}/${folder}${nameOf(fork?.path ?? path)}/-/merge_requests/new?${branches}`;
    },

    async *mergedSince(instant) {
      const query = { state: "merged", order_by: "updated_at", sort: "desc" };
      const recent = api().list<MergeRequest>(requests, instant ? { ...query, updated_after: instant } : query);
      for await (const { iid, web_url, merged_at, updated_at } of recent)
        yield { number: iid, url: web_url, mergedAt: merged_at ?? updated_at, updatedAt: updated_at };
    },

    async *comments({ number, url }) {
      team ??= await readTeam();
      for await (const { notes = [] } of api().list<{ notes: Note[] }>(`${requests}/${number}/discussions`)) {
        const { new_path, old_path, new_line, old_line } = notes[0]?.position ?? {};
        for (const { id, body, author, created_at } of notes.filter(({ system }) => !system)) {
          const standing =
            author.bot || BOT_NAME.test(author.username) ? "bot" : team.has(author.id) ? "team" : "outsider";
          // GitLab gives a comment's line, and no text around it.
          const hunk = (new_line ?? old_line) ? `@@ line ${new_line ?? old_line} @@` : undefined;
          const replyTo = id === notes[0]?.id ? undefined : String(notes[0]?.id);
          const place = { request: url, link: `${url}#note_${id}`, path: new_path ?? old_path, hunk, replyTo };
          yield { id: String(id), author: author.username, standing, body, createdAt: created_at, ...place };
        }
      }
    },
  };
}
