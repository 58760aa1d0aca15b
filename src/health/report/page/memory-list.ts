import MiniSearch from "minisearch";
import { tokenize } from "../../../search/tokenize.js";
import { count } from "../../../text/lines.js";
import type { PageMemory } from "../data.js";
import { byId, type Child, data, element, linkTo, renderMarkdown, toNodes, whenGiven } from "./elements.js";

const PAGE = 100;
const FILTERS = ["layer", "type", "status"] as const;
let index: MiniSearch<PageMemory> | undefined;

function find(query: string): PageMemory[] {
  if (query.trim() === "") return data.memories;
  if (!index) {
    const fields = ["title", "summary", "body", "paths", "commands"];
    index = new MiniSearch({ fields, tokenize: (text) => tokenize(text), processTerm: (term) => term });
    index.addAll([...byId.values()]);
  }
  // The last word may be half typed.
  const hits = index.search(query, {
    boost: { title: 2, summary: 1.5 },
    prefix: (_, at, terms) => at === terms.length - 1,
  });
  return hits.flatMap(({ id }) => byId.get(id) ?? []);
}

/** The search and the filters live in the address, so that Back returns to them. */
export function memoryList(state: URLSearchParams): Child {
  const results = element("div", {});
  const tally = element("p.quiet", { role: "status" });
  const chosen = (name: string): string => state.get(name) ?? (name === "status" ? "active" : "");

  function show(most: number): void {
    const inFolder = data.folders
      .find(({ path }) => path === chosen("folder"))
      ?.memories.map((at) => data.memories[at]);
    const found = find(chosen("q")).filter(
      (memory) =>
        FILTERS.every((name) => ["", memory[name]].includes(chosen(name))) && (inFolder?.includes(memory) ?? true),
    );
    const more = element("button", { type: "button" }, "Show more");
    more.onclick = (): void => show(most + 5 * PAGE);
    tally.textContent = `${count(found.length, "memory", "memories")}${inFolder ? ` for ${chosen("folder")}` : ""}`;
    results.replaceChildren(
      element("ul.rows", {}, found.slice(0, most).map(row)),
      ...toNodes(found.length > most && more),
    );
  }

  function control(name: string, field: HTMLElement): HTMLElement {
    const input = field as HTMLInputElement;
    input.value = chosen(name);
    input.oninput = (): void => {
      state.set(name, input.value);
      history.replaceState(null, "", `#memories?${state}`);
      show(PAGE);
    };
    return input;
  }

  const selects = FILTERS.map((name) => {
    const values = [...new Set([...data.memories.map((memory) => memory[name]), chosen(name)])].filter(Boolean).sort();
    const options = [
      element("option", { value: "" }, `any ${name}`),
      values.map((value) => element("option", {}, value)),
    ];
    return control(name, element("select", { "aria-label": name }, options));
  });
  show(PAGE);
  const search = control(
    "q",
    element("input", { type: "search", "aria-label": "Search", placeholder: "Search (press /)" }),
  );
  return [element("h1", {}, "Memories"), element("div.controls", {}, search, selects), tally, results];
}

function row(memory: PageMemory): Child {
  const { id, title, summary, layer, status, guard } = memory;
  const facts = [layer, status === "active" ? whenGiven(memory) : status, guard && "guard"].filter(Boolean);
  const isSaid = summary.replace(/[.。]$/, "") === title;
  return element(
    "li",
    {},
    linkTo(id),
    !isSaid && element("p", {}, renderMarkdown(summary, true)),
    element("p.quiet", {}, facts.join(" · ")),
  );
}
