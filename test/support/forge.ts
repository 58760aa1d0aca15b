import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const TOKEN = "stand-in";
const dayOf = (number) => new Date(Date.UTC(2026, 0, 1, number)).toISOString();

/**
 * Stands in for the REST API of GitHub or GitLab on loopback, as their published descriptions have it.
 * `requests` are those that exist: `{ number, merged, comments: [{ body, path, by }] }`, where `by` is `bot`, `guest` for no member or `private` for a hidden one.
 * A request may also have `reviews`, of the same form.
 * `faults` answer, once each and in order, the next calls whose address holds `at`.
 */
export async function standInForge(kind, requests = [], pageSize = 2) {
  const [calls, opened, faults] = [[], [], []];
  const page = `https://${kind}.com/acme/shop/${kind === "github" ? "pull" : "-/merge_requests"}`;

  function listFor(path, query) {
    const request = requests.find(({ number }) => path.includes(`/${number}/`));
    if (request && path.endsWith("/reviews"))
      return (request.reviews ?? []).map((review, at) => ({
        ...FORMS.github(`${page}/${request.number}`, request.number * 1000 + at, { ...review, path: null, hunk: null }),
        submitted_at: dayOf(0),
      }));
    if (request)
      return request.comments.map((comment, at) =>
        FORMS[kind](`${page}/${request.number}`, request.number * 1000 + at, comment),
      );
    if (path.endsWith("/members/all"))
      return [
        { id: 1, access_level: 30 },
        { id: 2, access_level: 10 },
        { id: 3, access_level: 40 },
      ];
    if (query.get("state")?.startsWith("open")) return opened;
    return requests
      .filter(
        ({ number, merged = true }) =>
          kind === "github" || (merged && dayOf(number) >= (query.get("updated_after") ?? "")),
      )
      .map(({ number, merged = true }) => ({
        number,
        iid: number,
        web_url: `${page}/${number}`,
        html_url: `${page}/${number}`,
        merged_at: merged ? dayOf(number) : null,
        updated_at: dayOf(number),
      }))
      .reverse();
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const reply = (status, body, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(body));
    calls.push(`${request.method} ${url.pathname}`);
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return reply(401, { message: "Bad credentials" });
    if (!/^\/(?:repos\/acme\/shop|(?:lab\/)?api\/v4\/projects\/\w+%2Fshop)/.test(url.pathname))
      return reply(404, { message: "Not Found" });
    if (faults[0] && calls.at(-1).includes(faults[0].at)) {
      const { status, body = {}, headers } = faults.shift();
      if (status) return reply(status, body, headers);
      return response.writeHead(200, { "content-length": 1000 }).write('[{"id":', () => response.destroy());
    }
    if (request.method === "POST")
      opened.push({ number: 1, iid: 1, html_url: `${page}/1`, web_url: `${page}/1`, at: url.pathname });
    if (request.method !== "GET")
      return reply(request.method === "POST" ? 201 : 200, Object.assign(opened[0], await json(request)));
    if (url.pathname.endsWith("/permission"))
      return reply(200, { permission: url.pathname.includes("/private/") ? "write" : "read" });
    if (url.pathname.endsWith("shop")) return reply(200, { id: 7 });
    const [all, at] = [listFor(url.pathname, url.searchParams), Number(url.searchParams.get("page") ?? 1)];
    url.searchParams.set("page", String(at + 1));
    // A list that fills its last page ends with an empty one.
    const next = kind === "github" ? { link: `<${url}>; rel="next"` } : { "x-next-page": at + 1 };
    return reply(200, all.slice((at - 1) * pageSize, at * pageSize), at * pageSize <= all.length ? next : {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  const env =
    kind === "github" ? { GITHUB_API_URL: url, GITHUB_TOKEN: TOKEN } : { GITLAB_HOST: url, GITLAB_TOKEN: TOKEN };
  return { env, calls, opened, faults, requests, close: () => server.close().closeAllConnections() };
}

export const FORMS = {
  github: (page, id, { body, path = "src/pay.ts", by = "member", hunk = "@@ -1 +1 @@\n+const total = 0.1;" }) => ({
    id,
    body,
    path,
    diff_hunk: hunk,
    html_url: `${page}#discussion_r${id}`,
    created_at: dayOf(0),
    author_association: ["guest", "private"].includes(by) ? "CONTRIBUTOR" : "MEMBER",
    user: { login: by, type: by === "bot" ? "Bot" : "User" },
  }),
  gitlab: (_, id, { body, path = "src/pay.ts", by = "member" }) => ({
    notes: [
      {
        id,
        body,
        system: false,
        created_at: dayOf(0),
        position: { new_path: path, new_line: 3 },
        author: { id: { member: 1, guest: 2, bot: 3 }[by], username: by === "bot" ? "project_7_bot_1a" : by },
      },
      { id: id + 500, body: "changed this line", system: true, author: { id: 1, username: by } },
    ],
  }),
};
