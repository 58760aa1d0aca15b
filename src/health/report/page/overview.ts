import { INSTRUCTIONS } from "../../../store/layout.js";
import { count } from "../../../text/lines.js";
import { groupBy } from "../../../text/list.js";
import { toShellWord } from "../../../text/shell.js";
import type { ReportData } from "../data.js";
import { active, byId, type Child, data, disclosure, element, linkTo, linkToView, row } from "./elements.js";
import { folders } from "./folders.js";
import { whenGiven } from "./memory-list.js";

const MOST_OF_A_KIND = 5;
const FIRST_STEPS =
  'memrepo setup\nmemrepo add "A rule that every agent should know."\ngit add . && git commit -m "Add agent memory"';

export function overview(state: URLSearchParams): Child {
  const sections = active.filter(({ layer }) => layer === INSTRUCTIONS);
  const files = groupBy(sections, ({ path }) => path);
  const memories = count(active.length - sections.length, "active memory", "active memories");
  const guards = active.filter(({ guard }) => guard).length;
  const tally = `${memories}, ${guards} with a guard, and ${count(files.size, "instruction file")}, as of ${data.day}. `;
  const instructions = [...files].map(([path, own]) => {
    const facts = [count(own.length, "section"), own[0] && whenGiven(own[0]), own[0]?.appliesTo?.join(", ")];
    const summary = element("summary", {}, `${path} `, element("span.quiet", {}, facts.filter(Boolean).join(" · ")));
    return disclosure(state, path, summary, () => rows(own.map((section) => row(section))));
  });
  return [
    element("h1", {}, data.problems.length > 0 ? "Needs attention" : "Nothing needs attention"),
    element("p.quiet", {}, tally, linkToView("file", {}, "What is an agent told for a file?")),
    [...groupBy(data.problems, ({ kind }) => kind)].map(([kind, items]) => [
      element("h3.warn", {}, `${kind.replaceAll("-", " ")} (${items.length})`),
      firstOf(state, kind, items.map(problem), rows),
    ]),
    // Over the budget, the size is that of the shortened text, and the problems say more.
    data.problems.every(({ kind }) => kind !== "ring-zero") &&
      data.ringZero.map(({ agent, bytes, budget }) => {
        const sessions = agent === "all" ? "every session" : `a session of ${agent}`;
        return element("p.quiet", {}, `Ring 0 takes ${bytes} of its ${budget.bytes} bytes in ${sessions}.`);
      }),
    inbox(),
    files.size > 0 && [
      element("h2", {}, "Instruction files"),
      firstOf(state, INSTRUCTIONS, instructions, (some) => some),
    ],
    folders(state),
    data.memories.length === sections.length && [
      element("h2", {}, "No memory is committed yet"),
      element("p", {}, "Connect your agents, add a first rule, and commit:"),
      element("pre", {}, FIRST_STEPS),
    ],
  ];
}

function rows(items: Child[]): Child {
  return element("ul.rows", {}, items);
}

function firstOf(state: URLSearchParams, name: string, items: Child[], wrap: (some: Child[]) => Child): Child {
  const rest = items.slice(MOST_OF_A_KIND);
  return [
    wrap(items.slice(0, MOST_OF_A_KIND)),
    rest.length > 0 && disclosure(state, `:${name}`, element("summary", {}, `${rest.length} more`), () => wrap(rest)),
  ];
}

function problem({ id = "", message, fix }: ReportData["problems"][number]): Child {
  const memory = byId.get(id);
  const said = memory && message.startsWith(`${id}: `) ? message.slice(id.length + 2) : message;
  return element("li", {}, memory && linkTo(memory), element("p", {}, said), element("code", {}, fix));
}

function inbox(): Child {
  const waiting = data.inbox.map(({ id, summary }) =>
    element(
      "li",
      {},
      element("p", {}, summary),
      ["inbox edit", "promote", "inbox reject"].map((verb) => [
        element("code", {}, `memrepo ${verb} ${toShellWord(id)}`),
        " ",
      ]),
    ),
  );
  return waiting.length > 0 && [element("h2", {}, "Your inbox"), rows(waiting)];
}
