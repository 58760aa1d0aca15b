import MiniSearch from "minisearch";
import { describeReach } from "../../../read/load/told.js";
import { tokenize } from "../../../search/tokenize.js";
import { INSTRUCTIONS } from "../../../store/layout.js";
import { count } from "../../../text/lines.js";
import type { PageMemory } from "../data.js";
import { type Child, control, data, element, linkToView, remember, row, toNodes } from "./elements.js";
import { broughtBy } from "./lookup.js";

const PAGE = 100;
const FILTERS: Record<string, (memory: PageMemory) => string> = {
  layer: ({ layer }) => layer,
  type: ({ type }) => type,
  status: ({ status }) => status,
  guard: ({ guard }) => (guard ? "with a guard" : "without a guard"),
};
let index: MiniSearch | undefined;

function find(query: string): PageMemory[] {
  if (query.trim() === "") return data.memories;
  if (!index) {
    const fields = ["id", "title", "summary", "body", "tags", "paths", "commands"];
    // Whole words are kept beside their stems, since "securi" is the start of "security" but not of "secur".
    const terms = (text: string): string[] => [...tokenize(text), ...(text.toLowerCase().match(/[a-z]{3,}/g) ?? [])];
    index = new MiniSearch({ idField: "at", fields, tokenize: terms, processTerm: (term) => term });
    index.addAll(data.memories.map((memory, at) => ({ ...memory, at })));
  }
  // The last word may be half typed.
  const hits = index.search(query, {
    tokenize: (text) => [...tokenize(text), ...(text.toLowerCase().match(/[a-z]+$/) ?? [])],
    boost: { id: 2, title: 2, summary: 1.5 },
    prefix: (_, at, terms) => at === terms.length - 1,
  });
  return hits.flatMap(({ id }) => data.memories[id] ?? []);
}

export function whenGiven(memory: PageMemory): string {
  if (memory.status !== "active") return memory.status;
  return memory.layer === INSTRUCTIONS && !memory.ring
    ? `for ${memory.paths?.join(", ") || "every file"}`
    : describeReach(memory);
}

export function memoryList(state: URLSearchParams): Child {
  if (!state.has("status")) state.set("status", "active");
  const folder = state.get("folder");
  const inFolder = folder ? new Set(broughtBy(folder)) : undefined;
  const results = element("div", {});

  function show(): void {
    const [query, most] = [state.get("q") ?? "", Number(state.get("most")) || PAGE];
    const matches = find(query);
    const found = matches.filter(
      (memory) =>
        Object.entries(FILTERS).every(([name, read]) => !state.get(name) || state.get(name) === read(memory)) &&
        (inFolder?.has(memory) ?? true),
    );
    const more = element("button", { type: "button" }, `Show more (${found.length - most} left)`);
    more.onclick = (): void => {
      state.set("most", `${most + 5 * PAGE}`);
      remember(state);
      show();
    };
    const hidden = matches.length - found.length;
    const { folder: _, ...elsewhere } = Object.fromEntries(state);
    const tally = [
      count(found.length, "memory", "memories"),
      folder && [` for ${folder} · `, linkToView("memories", elsewhere, "Show all folders")],
      hidden > 0 && [" · ", linkToView("memories", { q: query, status: "" }, `Show ${hidden} that the filters hide`)],
    ];
    const rows = found.slice(0, most).map((memory) => row(memory, memory.layer, whenGiven(memory)));
    results.replaceChildren(
      ...toNodes([
        element("p.quiet", { role: "status" }, tally as Child),
        element("ul.rows", {}, rows),
        found.length > most && more,
      ]),
    );
  }

  const selects = Object.entries(FILTERS).map(([name, read]) => {
    const values = [...new Set([...data.memories.map(read), state.get(name) ?? ""])].filter(Boolean).sort();
    const any = element("option", { value: "" }, name === "guard" ? "guard or none" : `any ${name}`);
    const options = values.map((value) => element("option", {}, value));
    return control(state, name, element("select", { "aria-label": name }, any, options), show);
  });
  const search = element("input", { type: "search", "aria-label": "Search", placeholder: "Search (press /)" });
  show();
  return [
    element("h1", {}, "Memories"),
    element("div.controls", {}, control(state, "q", search, show), selects),
    results,
  ];
}
