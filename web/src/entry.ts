/** The page's script is also its worker's, so that the file holds the kernel once. */

import { rememberScripts, serveSearches } from "./seats/searcher.ts";

if (typeof document === "undefined") serveSearches();
else {
  rememberScripts();
  import("./main.tsx");
}
