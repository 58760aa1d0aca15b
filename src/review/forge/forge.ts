import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { redact } from "../../safety/redact.js";
import { MemrepoError } from "../../text/errors.js";
import { shorten } from "../../text/lines.js";

/** A repository on a forge, as a remote's address names it. */
export interface Repository {
  /** Such as `https://github.com`. Undefined for a remote that is a folder. */
  origin: string | undefined;
  /** `owner/name`, with any groups before it. */
  path: string;
}

/** GitLab calls it a merge request. */
export interface PullRequest {
  head: string;
  base: string;
  title: string;
  body: string;
  /** The repository that holds `head`, if that is another one. */
  fork?: Repository | undefined;
}

export interface MergedRequest {
  number: number;
  url: string;
  /** ISO 8601 instants. */
  mergedAt: string;
  updatedAt: string;
}

export interface ReviewComment {
  id: string;
  /** The pull request's page, and the comment's own place on it. */
  request: string;
  link: string;
  author: string;
  /** `unknown` where the token may not ask. */
  standing: "team" | "bot" | "outsider" | "unknown";
  body: string;
  createdAt: string | undefined;
  path: string | undefined;
  hunk: string | undefined;
  /** For a reply, the id of the first comment of its thread. */
  replyTo: string | undefined;
}

/** All that memrepo asks of a forge. */
export interface Forge {
  /** Opens the branch's request, or updates the open one. Gives its address. */
  publish(request: PullRequest): Promise<string>;
  /** The page on which a person can open it. */
  newRequestPage(request: PullRequest): string | undefined;
  /** Those that changed at or after an instant, in any order. "" stands for all. */
  mergedSince(instant: string): AsyncIterable<MergedRequest>;
  comments(request: MergedRequest): AsyncIterable<ReviewComment>;
}

export const FORGES = ["github", "gitlab"] as const;
export type ForgeName = (typeof FORGES)[number];

/** Cuts a description at a line's end, and says so. */
export function withinLength(body: string, length: number): string {
  const notice = "\n\nThis description is cut short. The changed files have the rest.\n";
  return body.length <= length
    ? body
    : body.slice(0, Math.max(0, body.lastIndexOf("\n", length - notice.length))) + notice;
}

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

const TIMEOUT_MS = 30_000;
const MOST_ATTEMPTS = 4;
/** GitHub's limit is renewed each hour. */
const LONGEST_WAIT_MS = 65 * 60_000;
const MOST_PAGES = 10_000;

export interface ApiAccess {
  /** The forge's name, for messages. */
  name: string;
  /** The address below which the token may be sent. */
  base: string;
  headers: Record<string, string>;
  onProgress?: ((message: string) => void) | undefined;
}

/** A forge's REST API. It waits out rate limits, asks again after a broken answer, and never leaves its own origin. */
export class ForgeApi {
  readonly #access: ApiAccess;

  constructor(access: ApiAccess) {
    this.#access = { ...access, base: access.base.replace(/\/$/, "") };
  }

  get<Reply>(path: string, query: Record<string, string>): Promise<Reply> {
    return this.call("GET", `${path}?${new URLSearchParams(query)}`);
  }

  async call<Reply>(method: "GET" | "POST" | "PATCH" | "PUT", path: string, body?: object): Promise<Reply> {
    return (await this.#send(method, this.#access.base + path, body)).reply as Reply;
  }

  /** The items of a list, page after page. */
  async *list<Item>(path: string, query: Record<string, string> = {}): AsyncGenerator<Item> {
    let url: string | undefined = `${this.#access.base}${path}?${new URLSearchParams({ ...query, per_page: "100" })}`;
    for (const seen = new Set<string>(); url && !seen.has(url) && seen.size < MOST_PAGES; ) {
      seen.add(url);
      const { reply, headers } = await this.#send("GET", url);
      if (!Array.isArray(reply)) throw this.#failure("answered with something other than a list");
      yield* reply;
      url = nextPage(url, headers);
    }
  }

  async #send(method: string, first: string, body?: object): Promise<{ reply: unknown; headers: Headers }> {
    const { name, base, headers, onProgress } = this.#access;
    for (let [url, attempt] = [first, 1]; ; attempt++) {
      if (new URL(url).origin !== new URL(base).origin)
        throw this.#failure(`points to ${new URL(url).origin}, where the token is not sent`);
      // A request that changes something may have been carried out, so only a refusal for its rate repeats it.
      const mayRepeat = method === "GET" && attempt < MOST_ATTEMPTS;
      let [response, text]: [Response | undefined, string] = [undefined, ""];
      try {
        response = await fetch(url, {
          method,
          body: body && JSON.stringify(body),
          headers: { "Content-Type": "application/json", "User-Agent": "memrepo", ...headers },
          redirect: "manual",
          signal: AbortSignal.timeout(TIMEOUT_MS),
        });
        text = await response.text();
        if (response.ok) return { reply: JSON.parse(text), headers: response.headers };
      } catch (error) {
        const cause = [error, (error as Error).cause].flatMap((part) => (part instanceof Error ? part.message : []));
        if (!mayRepeat) throw this.#failure(`gave no whole answer (${cause.join(": ")})`);
        await sleep(100 * 2 ** attempt);
        continue;
      }
      const [location, wait] = [response.headers.get("location"), waitFor(response, text)];
      if (location && response.status < 400 && attempt < MOST_ATTEMPTS) url = new URL(location, url).href;
      else if (wait !== undefined && wait <= LONGEST_WAIT_MS && attempt <= MOST_ATTEMPTS) {
        onProgress?.(`${name} limits the rate of requests; waiting ${Math.ceil(wait / 1000)} s`);
        await sleep(wait);
      } else if (response.status >= 500 && mayRepeat) await sleep(100 * 2 ** attempt);
      else
        throw this.#failure(
          `answered ${response.status} ${reasonIn(text) || response.statusText}${ADVICE[response.status] ?? ""}`,
        );
    }
  }

  #failure(what: string): MemrepoError {
    return new MemrepoError("forge-failed", `${this.#access.name} ${shorten(redact(what).text, 600)}`);
  }
}

const ADVICE: Record<number, string> = {
  401: ". The token is wrong or has expired",
  404: ". The repository is not there, or the token may not see it",
};

function nextPage(url: string, headers: Headers): string | undefined {
  const linked = /<([^>]+)>; *rel="next"/.exec(headers.get("link") ?? "")?.[1];
  if (linked) return new URL(linked, url).href;
  const [next, page] = [new URL(url), headers.get("x-next-page")];
  next.searchParams.set("page", page ?? "");
  return page ? next.href : undefined;
}

/** How long a rate limit asks us to wait. Undefined for any other refusal. */
function waitFor({ status, headers }: Response, text: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const after = headers.get("retry-after");
  if (after) return Math.max(0, /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now() || 0);
  const limit = (field: string): string | null =>
    headers.get(`x-ratelimit-${field}`) ?? headers.get(`ratelimit-${field}`);
  if (limit("reset") && (limit("remaining") === "0" || status === 429))
    return Math.max(0, Number(limit("reset")) * 1000 - Date.now()) + 1000;
  // Only its words tell GitHub's secondary limit from a lack of rights.
  return status === 429 || /secondary rate limit/i.test(text) ? 60_000 : undefined;
}

/** GitHub puts the cause of a 422 in `errors`, and GitLab's `message` may be a list or a map. */
function reasonIn(text: string): string {
  try {
    const { message, error, errors = [] } = JSON.parse(text);
    const describe = (part: { message?: string }): string =>
      typeof part === "string" ? part : (part.message ?? JSON.stringify(part));
    return [message, error, errors].flat().filter(Boolean).map(describe).join(": ");
  } catch {
    return "";
  }
}
