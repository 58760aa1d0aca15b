import { REASONS, whatIsTold } from "../../../read/load/told.js";
import { ANY_AGENT } from "../../../read/load/triggers.js";
import { AGENTS } from "../../../store/layout.js";
import { count } from "../../../text/lines.js";
import type { PageMemory } from "../data.js";
import { active, type Child, control, data, element, linkToView, row, toNodes } from "./elements.js";

const MOST_OFFERED = 6;
export const changed = new Map(data.changed);
const busiestFirst = data.files.toSorted((first, second) => (changed.get(second) ?? 0) - (changed.get(first) ?? 0));

function filesAt(place: string): string[] {
  return [place, ...data.files.filter((file) => place === "." || file.startsWith(`${place}/`))];
}

/** The rules that a folder's own files bring, without those that come everywhere. */
export function broughtBy(folder: string): PageMemory[] {
  const scoped = active.filter(({ paths, cites, forbids }) => paths?.length || cites?.length || forbids?.length);
  return whatIsTold(scoped, { agent: ANY_AGENT, files: filesAt(folder), isEdit: true })
    .filter(({ why }) => !["always", "start", "edit"].includes(why))
    .map(({ rule }) => rule);
}

export function lookup(state: URLSearchParams): Child {
  if (!state.has("agent")) state.set("agent", ANY_AGENT);
  const results = element("div", {});

  function show(): void {
    const agent = state.get("agent") ?? ANY_AGENT;
    const typed = (state.get("path") ?? "").trim().normalize("NFC").replaceAll("\\", "/");
    const path = typed.replace(/^\.?\/|\/$/g, "");
    const files = path ? filesAt(path) : [];
    const isKnown = files.length > 1 || data.files.includes(path);
    const offered = isKnown ? [] : busiestFirst.filter((file) => file.toLowerCase().includes(path.toLowerCase()));
    const told = whatIsTold(active, { agent, files, isEdit: path !== "" });
    const place = isKnown ? `${files.length > 1 ? "the files of " : ""}${path}` : `a new file, ${path}`;
    const caption = `${count(told.length, "rule")} ${path ? `for an edit of ${place}` : "before any file is opened"}, in the order in which they come. A prompt or a command can bring more.`;
    results.replaceChildren(
      ...toNodes([
        element(
          "p.offered",
          {},
          offered.slice(0, MOST_OFFERED).map((file) => linkToView("file", { path: file, agent }, file)),
        ),
        element("p.quiet", { role: "status" }, caption),
        element(
          "ol.rows",
          {},
          told.map(({ rule, why }) => row(rule, REASONS[why][1], why === "path" && rule.paths?.join(" "))),
        ),
      ]),
    );
  }

  const file = element("input", { type: "search", "aria-label": "File", placeholder: "Type or pick a file or folder" });
  const agents = element(
    "select",
    { "aria-label": "Agent" },
    element("option", { value: ANY_AGENT }, "any agent"),
    AGENTS.map((agent) => element("option", {}, agent)),
  );
  show();
  return [
    element("h1", {}, "What is an agent told here?"),
    element("div.controls", {}, control(state, "path", file, show), control(state, "agent", agents, show)),
    results,
  ];
}
