import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Stands in for GitHub's pull-request API on loopback. */
export async function standInGitHub(repository, token) {
  const pulls = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const reply = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    const [, number] = pathname.split(`/repos/${repository}/pulls`);
    if (request.headers.authorization !== `Bearer ${token}`) return reply(401, { message: "Bad credentials" });
    if (number === undefined) return reply(404, { message: "Not Found" });
    if (request.method === "GET") {
      const head = searchParams.get("head");
      return reply(
        200,
        pulls.filter((pull) => pull.state === "open" && `${repository.split("/")[0]}:${pull.head}` === head),
      );
    }
    const body = (await json(request)) as object;
    if (request.method === "PATCH") return reply(200, Object.assign(pulls[Number(number.slice(1)) - 1], body));
    pulls.push({
      ...body,
      state: "open",
      number: pulls.length + 1,
      html_url: `https://github.example/pull/${pulls.length + 1}`,
    });
    return reply(201, pulls.at(-1));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  onTestFinished(() => void server.close());
  return { pulls, url: `http://127.0.0.1:${(server.address() as { port: number }).port}` };
}
