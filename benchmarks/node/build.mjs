// Bundles the contenders with the kernel's source, into the file that the argument names.

import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

buildSync({
  entryPoints: [fileURLToPath(new URL("contenders.mjs", import.meta.url))],
  outfile: process.argv[2],
  bundle: true,
  format: "esm",
  platform: "node",
  target: "es2022",
});
