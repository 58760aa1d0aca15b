import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const ANSWER = "That is all from the mock model.";
// The rules take nothing from this, so only a model can make a lesson of it.
export const CORRECTION = "no, that paid out twice, the ledger service is the only safe way in";
export const LESSON = {
  title: "Paying out",
  summary: "Send payouts through the ledger service.",
  why: "A direct write paid a customer twice.",
  quote: "the ledger service is the only safe way in",
};

/**
 * Speaks a client's protocol on loopback, and keeps the requests. Given a `call`, it first asks for that
 * memrepo tool, if the request lists it. Otherwise, and after that, it says `ANSWER`.
 * Given `steps`, it asks for those tools of the client's own, one for each request. At an undefined step it says `ANSWER`.
 * A step may be a function of the request.
 * Given `lessons`, it answers with them when a request has no memrepo tools, and keeps those requests in `briefs`.
 */
export async function mockModel(client, { call = undefined, lessons = undefined, steps = [] } = {}) {
  const [requests, briefs] = [[], []];
  let pending = call;
  const left = [...steps];
  function replyTo(body) {
    const tools = client.memrepoTools(body);
    if (lessons && tools.length === 0) {
      briefs.push(body);
      return client.giveJson({ candidates: lessons, sessions: [] }, body);
    }
    requests.push(body);
    const step = (client.hasTools?.(body) ?? body.tools?.length > 0) && left.shift();
    if (step) return client.callTool(...(typeof step === "function" ? step(body) : step), `call_${left.length}`);
    const tool = pending && tools.find(({ name }) => name.endsWith(pending.tool));
    if (!tool) return client.say(ANSWER);
    pending = undefined;
    return client.callTool(tool, call.input);
  }
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !client.endpoint.test(request.url)) return response.writeHead(404).end();
    const body = await json(request);
    const events = replyTo(body);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events
        .map(
          (event) =>
            `${event.type ? `event: ${event.type}\n` : ""}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
        )
        .join(""),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, briefs, url: `http://127.0.0.1:${(server.address() as { port: number }).port}` };
}
