import { isObject, parseJson } from "../../../learn/capture/formats/content.js";
import { toHeadline } from "../../../text/headline.js";
import { oneLine } from "../../../text/lines.js";
import type { Lines, Piece, Reading, SourceFile } from "../piece.js";
import { isPersonalFact } from "./note.js";

interface Row {
  record: Record<string, unknown>;
  lines: Lines;
}

/** The server's suggested prompt calls the human `default_user`. */
const USER = /^(?:default[_ ]user|(?:the )?user|me)$/i;

/** The knowledge graph of the MCP memory server: a line for each entity and each relation. */
export function isMcpMemory({ place, text }: SourceFile): boolean {
  return /\.(?:jsonl?|ndjson)$/i.test(place) || /^\s*\{"type": ?"entity"/.test(text);
}

export function readMcpMemory({ text, isShared }: SourceFile): Reading {
  const rows = listRows(text);
  const entities = rows.filter(({ record }) => isName(record.name) && isName(record.entityType));
  const relations = rows.filter(({ record }) => [record.from, record.to, record.relationType].every(isName));
  if (entities.length + relations.length === 0) {
    return {
      pieces: [],
      skipped: [{ reason: "it holds no entity of the MCP memory server; for a transcript, use capture" }],
    };
  }
  const pieces = entities.flatMap((row) => toPieces(row, isShared));
  const byName = new Map(pieces.flatMap((piece) => piece.names?.map((name) => [name, piece] as const) ?? []));
  for (const { record, lines } of relations) {
    const [from = "", type = "", to = ""] = [record.from, record.relationType, record.to].map((name) =>
      oneLine(String(name)),
    );
    const [origin, target] = [byName.get(from), byName.get(to)];
    const isPersonal = USER.test(from) || USER.test(to);
    if (origin && target && !USER.test(to)) origin.relations?.push({ type, to });
    else {
      const headline = toHeadline(`${from} ${type.replaceAll("_", " ")} ${to}.`);
      pieces.push({ ...headline, lines, type: "fact", destination: isPersonal ? "personal" : "learnings" });
    }
  }
  const known = new Set([...entities, ...relations]);
  const reason = "it is not a complete entity or relation in JSON";
  return { pieces, skipped: rows.filter((row) => !known.has(row)).map(({ lines }) => ({ lines, reason })) };
}

function isName(value: unknown): boolean {
  return typeof value === "string" && value.trim() !== "";
}

/** The server's `read_graph` answer, saved to a file, holds the same records in two lists. */
function listRows(text: string): Row[] {
  const all = text.trimEnd().split("\n");
  const toRow = (value: unknown, lines: Lines): Row => ({ record: isObject(value) ? value : {}, lines });
  const whole = parseJson(text.trim());
  const records = isObject(whole) && whole.entities ? [whole.entities, whole.relations ?? []].flat() : whole;
  if (Array.isArray(records)) return records.map((record) => toRow(record, [1, all.length]));
  return all.flatMap((line, at) => (line.trim() ? [toRow(parseJson(line.trim()), [at + 1, at + 1])] : []));
}

function toPieces({ record, lines }: Row, isShared: boolean): Piece[] {
  const [name, category] = [oneLine(String(record.name)), oneLine(String(record.entityType))];
  const observations = [record.observations ?? []]
    .flat()
    .map((said) => (typeof said === "string" ? said : JSON.stringify(said)));
  const isUser = USER.test(name);
  const personal = isUser || isShared ? [] : observations.filter(isPersonalFact);
  const shared = observations.filter((said) => isName(said) && !personal.includes(said));
  const lead = toHeadline(`${name} (${category})${shared[0] ? `: ${shared[0]}` : ""}`);
  const listed = shared.length > 1 || lead.body ? shared : [];
  const entity: Piece = {
    title: name,
    summary: lead.summary,
    body: listed.map((said) => `- ${said.trim().replaceAll("\n", "\n  ")}`).join("\n"),
    lines,
    destination: isUser ? "personal" : "learnings",
    type: "entity",
    names: [name],
    relations: [],
    fields: { category },
  };
  return [
    entity,
    ...personal.map((said): Piece => ({ ...toHeadline(`${name}: ${said}`), lines, destination: "personal" })),
  ];
}
