import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import hasShape from "#shapes/policy";
import { decodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { inMib, LIMITS, nestsTooDeeply, TOO_DEEP } from "../../text/limits.js";
import { positionAt } from "../../text/lines.js";
import { readPackageFile } from "../../text/package-files.js";
import { isInside, readIfPresent, realPath, resolveInside } from "../../text/paths.js";
import { POLICY_FILE } from "../layout.js";
import type { Root } from "../root.js";

/** The bundled checks/policy.json, with the keys that a team's own policy replaces. */
export interface Policy {
  required_frontmatter_fields: string[];
  allowed_layers: string[];
  allowed_scopes: string[];
  allowed_statuses: string[];
  secret_patterns: string[];
  rules: Record<string, "error" | "warning" | "off">;
  /** The team's own JSON Schema. */
  schema?: object;
  /** The file's name, for messages. */
  origin: string;
  unknownKeys: string[];
}

type PolicyFile = Partial<Omit<Policy, "schema">> & { schema?: object | string };

/** The policy in `named`, else the root's own, else the bundled one. A faulty policy is an error, never a pass. */
export function readPolicy(root: Root, named?: string): Policy {
  const origin = named ?? POLICY_FILE;
  const bundled: Policy = { ...JSON.parse(readPackageFile("checks/policy.json")), origin, unknownKeys: [] };
  const file = named === undefined ? resolveInside(root.project, join(root.dir, POLICY_FILE)) : resolve(named);
  const own = readJson(file, origin);
  if (own === undefined) {
    if (named === undefined) return bundled;
    throw policyError(named, "there is no such file. Check the path given to --policy.");
  }

  if (!hasShape<PolicyFile>(own)) {
    const { instancePath = "", message, params } = hasShape.errors?.[0] ?? {};
    const allowed = params?.allowedValues ? `: ${params.allowedValues.join(", ")}` : "";
    throw policyError(origin, `${instancePath.slice(1) || "the policy"} ${message}${allowed}.`);
  }
  const { properties } = JSON.parse(readPackageFile("schemas/policy.schema.json"));
  const unknownKeys = Object.keys(own).filter((key) => !key.startsWith("$") && !Object.hasOwn(properties, key));
  const schema = typeof own.schema === "string" ? readSchemaFile(root, file, own.schema) : own.schema;
  return { ...bundled, ...own, schema, origin, unknownKeys };
}

export function policyError(origin: string, cause: string): MemrepoError {
  return new MemrepoError("invalid-policy", `${origin}: ${cause}`);
}

function readSchemaFile(root: Root, policyFile: string, path: string): object {
  const folder = realPath(dirname(policyFile)) ?? root.project;
  // A policy that the user named may lie outside the project, with its schema beside it.
  const bounds = isInside(root.project, folder) ? root.project : folder;
  const schema = readJson(resolveInside(bounds, resolve(folder, path)), path);
  if (typeof schema === "object" && schema !== null && !Array.isArray(schema)) return schema;
  throw policyError(
    policyFile,
    `schema ${path} is not a file that holds a JSON Schema. Give its path from ${folder}; nothing is fetched.`,
  );
}

function readJson(file: string, name: string): unknown {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LIMITS.fileBytes) {
    throw policyError(name, `the file is over the limit of ${inMib(LIMITS.fileBytes)}. Shorten it.`);
  }
  const bytes = readIfPresent(file);
  if (bytes === undefined) return undefined;
  const text = decodeText(bytes, name);
  if (nestsTooDeeply(text)) throw policyError(name, `the file ${TOO_DEEP}. Flatten it.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the file, which may be any file of the project.
    const offset = /position (\d+)/.exec(String(error))?.[1];
    const place = offset === undefined ? name : `${name}:${positionAt(text, Number(offset)).line}`;
    throw policyError(place, `this is not valid JSON. ${adviseOnJson(text)}`);
  }
}

function adviseOnJson(text: string): string {
  if (text.trim() === "") return "The file is empty: write {} in it, or delete it.";
  if (/^\s*```/.test(text)) return "It is inside a code fence: delete the ``` lines.";
  return "Look for a comment, a stray comma or a missing quote.";
}
