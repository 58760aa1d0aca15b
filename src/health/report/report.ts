import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { cachePath, PRIVATE_FILE_MODE, preparePrivateFile } from "../../store/private/places.js";
import type { View } from "../../store/view.js";
import { writeWholeFile } from "../../store/write/whole-file.js";
import { fillTemplate } from "../../text/lines.js";
import { readPackageFile } from "../../text/package-files.js";
import type { ReportData } from "./data.js";
import { gatherReport } from "./gather.js";

export interface ReportOptions {
  /** Default: a file in your private folder. */
  out?: string;
  /** Add your own counts and inbox. Such a page is not for publishing. */
  private?: boolean;
  /** Open it in your browser. */
  open?: boolean;
}

export interface ReportResult {
  /** Absolute. */
  path: string;
  warnings: string[];
}

/** Writes one HTML page that needs no other file and no network. */
export async function report(view: View, options: ReportOptions): Promise<ReportResult> {
  const warnings = [...view.warnings];
  const html = renderPage(await gatherReport(view, options.private === true, warnings));
  const path = options.out === undefined ? preparePrivateFile(view, cachePath("report.html")) : resolve(options.out);
  if (options.out !== undefined) mkdirSync(dirname(path), { recursive: true });
  writeWholeFile(path, html, options.private || options.out === undefined ? PRIVATE_FILE_MODE : undefined);
  if (options.open) await openInBrowser(path).catch(() => warnings.push("Found no program to open the page with."));
  return { path, warnings };
}

function renderPage(data: ReportData): string {
  const [script, style] = [readPackageFile("dist/report/page.js"), readPackageFile("templates/report/page.css")];
  const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return fillTemplate(readPackageFile("templates/report/page.html"), {
    policy: `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; base-uri 'none'; form-action 'none'`,
    style: `<style>${style}</style>`,
    // With no "<" in it, no text of a memory can end the element.
    data: `<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`,
    script: `<script>${script}</script>`,
  });
}

async function openInBrowser(path: string): Promise<void> {
  const program = { darwin: "open", win32: "explorer" }[process.platform as string] ?? "xdg-open";
  const child = spawn(program, [path], { detached: true, stdio: "ignore" });
  child.unref();
  await once(child, "spawn");
}
