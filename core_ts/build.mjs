// Bundles the kernel for the Python package. With --package, builds the npm package instead.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { librarySource } from "./library.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function bundle(entry, path, options) {
  const { outputFiles } = buildSync({
    entryPoints: [here(entry)],
    absWorkingDir: here("."),
    bundle: true,
    write: false,
    target: "es2022",
    ...options,
  });
  // Written beside its place and moved there, since it may be running.
  const draft = here(`${path}.${process.pid}.tmp`);
  mkdirSync(dirname(draft), { recursive: true });
  writeFileSync(draft, outputFiles[0].contents);
  renameSync(draft, here(path));
}

function buildPackage() {
  rmSync(here("dist"), { recursive: true, force: true });
  bundle("src/index.ts", "dist/index.js", { format: "esm", platform: "neutral" });
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", here("tsconfig.package.json")], { stdio: "inherit" });
  copyFileSync(here("../LICENSE"), here("dist/LICENSE"));
}

if (process.argv.includes("--package")) buildPackage();
else {
  bundle("node/main.ts", "../sim/playspec/_workers/bundles/kernel.cjs", {
    format: "cjs",
    platform: "node",
    define: { LIBRARY_SOURCE: JSON.stringify(librarySource()) },
  });
}
