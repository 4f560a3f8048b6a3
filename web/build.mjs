// Bundles the page's script and styles into the Python package.
import { mkdir, rename, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const folder = fileURLToPath(new URL(".", import.meta.url));
const outdir = `${folder}playspec/web/bundles`;

const { outputFiles } = await build({
  absWorkingDir: folder,
  entryPoints: [
    { in: "src/main.tsx", out: "page" },
    { in: "src/styles/index.css", out: "page" },
    { in: "src/live.ts", out: "live" },
    { in: "src/probe.ts", out: "probe" },
  ],
  outdir,
  bundle: true,
  minify: true,
  charset: "utf8",
  format: "iife",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  write: false,
});

await mkdir(outdir, { recursive: true });
for (const { path, contents } of outputFiles) {
  // A running `playspec` must never read half a bundle.
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, contents);
  await rename(draft, path);
}
