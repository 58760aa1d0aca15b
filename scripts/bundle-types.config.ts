import { defineConfig } from "rolldown";
import { dts } from "rolldown-plugin-dts";

// Joins what tsc emits into one file of public types alone, so that users need no @types package.
// The plugin stays at 0.23, the last line that runs on Node 20. It only reads declarations here and never loads
// TypeScript, which is why package.json may override the version that it asks for.
export default defineConfig({
  input: "dist/declarations/index.d.ts",
  platform: "node",
  plugins: [dts({ dtsInput: true, tsconfig: false })],
  treeshake: { moduleSideEffects: false },
  experimental: { attachDebugInfo: "none" },
  output: { dir: "dist/types", cleanDir: true },
});
