import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;

function describePackage(folder: string): string {
  const {
    name,
    version,
    licenses,
    license = licenses?.[0]?.type,
  } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .flatMap((file) =>
      statSync(join(folder, file)).isFile() ? file : readdirSync(join(folder, file)).map((inner) => join(file, inner)),
    )
    .map((file) => `~~~~text\n${readFileSync(join(folder, file), "utf8").trim()}\n~~~~`);
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const terms = texts.length > 0 ? texts : [`Its package.json states the ${license} licence; it has no licence file.`];
  return [`## ${name} ${version}`, ...terms].join("\n\n");
}

/** Lists every package that a build bundles, with its licence text, which most licences ask of a copy. */
export function thirdPartyNotices(file: string, copied: string[] = []): Plugin {
  return {
    name: "third-party-notices",
    writeBundle(_options, bundle): void {
      const modules = Object.values(bundle).flatMap((part) => (part.type === "chunk" ? part.moduleIds : []));
      const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
      const sections = new Set([...folders, ...copied].map(describePackage).sort());
      const source = ["# Third-party notices", "memrepo bundles these packages.", ...sections].join("\n\n");
      writeFileSync(file, `${source}\n`);
    },
  };
}
