/// <reference lib="dom" />
import { INSTRUCTIONS } from "../../../store/layout.js";
import type { PageMemory, ReportData } from "../data.js";

export const data: ReportData = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const active = data.memories.filter(({ status }) => status === "active");

const keyOf = ({ id, origin }: PageMemory): string => (origin ? `${origin}/${id}` : id);
/** Where roots share an id, it means the project's own memory. */
export const byId = new Map(
  data.memories.toReversed().flatMap((memory) => [memory.id, keyOf(memory)].map((key) => [key, memory] as const)),
);

export type Child = Node | string | false | undefined | readonly Child[];

/** `tag` may end in `.class`. Text is only ever appended as text. */
export function element(tag: string, attributes: Record<string, string>, ...children: Child[]): HTMLElement {
  const [name = "", className] = tag.split(".");
  const made = document.createElement(name);
  for (const [key, value] of Object.entries({ ...attributes, ...(className && { class: className }) }))
    made.setAttribute(key, value);
  made.append(...toNodes(children));
  return made;
}

export function toNodes(child: Child): Array<Node | string> {
  return Array.isArray(child) ? child.flatMap(toNodes) : child ? [child as Node | string] : [];
}

export function linkTo(memory: PageMemory, label: Child = memory.title): Child {
  return element("a", { href: `#memory/${encodeURIComponent(keyOf(memory))}` }, label);
}

export function linkToView(view: string, state: Record<string, string>, label: Child): Child {
  return element("a", { href: `#${view}?${new URLSearchParams(state)}` }, label);
}

/** What is typed, chosen and opened lives in the address, so that Back returns to it. */
export function remember(state: URLSearchParams): void {
  history.replaceState(history.state, "", `${location.hash.split("?")[0] || "#"}?${state}`);
}

export function control(state: URLSearchParams, name: string, field: HTMLElement, show: () => void): HTMLElement {
  const input = field as HTMLInputElement;
  input.value = state.get(name) ?? "";
  input.oninput = (): void => {
    state.set(name, input.value);
    remember(state);
    show();
  };
  return input;
}

/** `content` is made when it is first opened. */
export function disclosure(
  state: URLSearchParams,
  name: string,
  summary: HTMLElement,
  content: () => Child,
  isOpenAtFirst = false,
): HTMLElement {
  const details = element("details", {}, summary) as HTMLDetailsElement;
  const fill = (): unknown => details.open && details.children.length === 1 && details.append(...toNodes(content()));
  details.open = isOpenAtFirst !== state.has("toggled", name);
  fill();
  details.ontoggle = (): void => {
    fill();
    if ((details.open !== isOpenAtFirst) === state.has("toggled", name)) return;
    state[details.open === isOpenAtFirst ? "delete" : "append"]("toggled", name);
    remember(state);
  };
  return details;
}

export function row(memory: PageMemory, ...facts: Array<string | false | undefined>): Child {
  const { id, title, summary, layer, origin, appliesTo = ["all"], guard } = memory;
  const agents = !appliesTo.includes("all") && `for ${appliesTo.join(", ") || "other tools"}`;
  const all = [...facts, layer === INSTRUCTIONS && id, origin && `from ${origin}`, agents, guard && "guard"];
  const isSaid = summary.startsWith(title.replace(/…$/, ""));
  return element(
    "li",
    {},
    linkTo(memory, isSaid ? summary : title),
    !isSaid && element("p", {}, asWritten(summary)),
    element("p.quiet", {}, all.filter(Boolean).join(" · ")),
  );
}

/** Code, a [[link]], a web address, and the target of a link to a Markdown file. */
const MARKED =
  /^[ \t]*(`{3,}|~{3,}).*?(?:\n[ \t]*\1|(?!.))|(`+)[^\n]+?\2|\[\[([^[\]|]+)(?:\|[^[\]]+)?\]\]|(https?:\/\/[^\s<>()]*[\w/])|(?<=\]\()([^\s()]+\.md)/gms;

/** An agent reads the characters, not rendered Markdown, so every one is shown: `__init__.py` is not bold. */
export function asWritten(text: string): Child {
  let end = 0;
  const parts = [...text.matchAll(MARKED)].map(({ 0: whole, 3: id, 4: address, 5: file, index }) => {
    const before = text.slice(end, index);
    end = index + whole.length;
    if (address) return [before, element("a", { href: address }, whole)];
    if (!id && !file) return [before, element("code", {}, whole)];
    const other = id
      ? byId.get(id)
      : active.find(({ path }) => encodeURI(path).endsWith(`/${file?.split("/").at(-1)}`));
    return [before, other ? linkTo(other, whole) : whole];
  });
  return [parts, text.slice(end)];
}
