/// <reference lib="dom" />
import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import type { PageMemory, ReportData } from "../data.js";

export const data: ReportData = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const byId = new Map(data.memories.map((memory) => [memory.id, memory]));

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

export function linkTo(id: string): Child {
  const memory = byId.get(id);
  return memory ? element("a", { href: `#memory/${encodeURIComponent(id)}` }, memory.title) : id;
}

export function bar(share: number): HTMLElement {
  const filled = element("span", {});
  filled.style.width = `${Math.min(100, 100 * share)}%`;
  return element("span.bar", { "aria-hidden": "true" }, filled);
}

export function whenGiven({ ring, status, paths = [], commands = [], cites = [] }: PageMemory): string {
  if (status !== "active") return "never";
  return ring === 0 ? "in every session" : [...paths, ...commands, ...cites].join(", ") || "when a prompt is about it";
}

// HTML in a memory stays text, and an image becomes its link.
const markdown = new MarkdownIt({ html: false }).disable("image");

export function renderMarkdown(text: string, isInline = false): DocumentFragment {
  const html = isInline ? markdown.renderInline(text) : markdown.render(text);
  const fragment = DOMPurify.sanitize(html.replace(/ style="text-align:\w+"/g, ""), {
    RETURN_DOM_FRAGMENT: true,
    FORBID_TAGS: ["img", "style"],
    FORBID_ATTR: ["style"],
  }) as DocumentFragment;
  for (const link of Array.from(fragment.querySelectorAll("a"))) {
    const target = link.getAttribute("href") ?? "";
    const other = data.memories.find(({ path }) => encodeURI(path).endsWith(`/${target.split("/").at(-1)}`));
    // A link into the repository leads nowhere from a published page.
    if (/^https?:/.test(target)) link.rel = "noreferrer";
    else if (other) link.href = `#memory/${encodeURIComponent(other.id)}`;
    else link.replaceWith(...Array.from(link.childNodes));
  }
  return fragment;
}
