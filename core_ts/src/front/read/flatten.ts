/** Makes one document of a spec, its included parts, and the chain of its bases. */

import { reject } from "../../runtime/errors.ts";
import { MAX_OVERLAY_CHAIN } from "../limits.ts";
import { SECTIONS } from "../sections.ts";
import { type Members, pointer, readJsonFile, type Value } from "./json.ts";
import { mergePatch } from "./overlay.ts";

/** Gives the text of a file by its normalised POSIX path; throws, or gives nothing, if it can't. */
export type Read = (path: string) => string | null | undefined;

/** These keys lead to other files, and are gone once a spec is flat. */
const LINKS = ["extends", "include"];

function normalisePath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts[parts.length - 1] !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}

function needsFlattening(at: string, what: string): never {
  const cure = "run `playspec flatten SPEC -o FILE.json`, and load that file";
  return reject(at, `the kernel reads only JSON specs, and not ${what}: ${cure}`);
}

function refuseSheets(document: Members): void {
  const tables = document.get("tables");
  for (const [name, table] of tables instanceof Map ? tables : []) {
    const rows = table instanceof Map ? table.get("rows") : undefined;
    const file = rows instanceof Map ? rows.get("from") : rows;
    if (typeof file === "string")
      needsFlattening(pointer(pointer("/tables", name), "rows"), `the sheet ${file}`);
  }
}

function resolvePath(from: string, written: Value, at: string): string {
  if (typeof written !== "string") reject(at, "expected the path of a .json file");
  const path = written.replaceAll("\\", "/");
  if (path.endsWith(".play")) needsFlattening(at, written);
  if (/^(\/|[A-Za-z]:)/.test(path) || !path.endsWith(".json") || path.includes("\0")) {
    reject(at, `${JSON.stringify(written)} is not a relative path to a .json file`);
  }
  return normalisePath(from.slice(0, from.lastIndexOf("/") + 1) + path);
}

function readObject(text: string, path: string): Members {
  const value = readJsonFile(text, path);
  return value instanceof Map ? value : reject("", `${path} does not hold a JSON object`);
}

function fetchObject(read: Read, path: string, at: string): Members {
  let text: ReturnType<Read>;
  try {
    text = read(path);
  } catch (error) {
    reject(at, `cannot read ${path}: ${error instanceof Error ? error.message : String(error)}`);
  }
  return typeof text === "string" ? readObject(text, path) : reject(at, `cannot read ${path}`);
}

function joinSection(document: Members, key: string, addition: Value, path: string): void {
  const at = pointer("", key);
  const section = document.get(key);
  if (section === undefined) document.set(key, addition);
  else if (SECTIONS.get(key)?.inPart === "only here")
    reject(at, `${key} may stand in one file only`);
  else if (Array.isArray(section) && Array.isArray(addition)) {
    for (const item of addition) section.push(item);
  } else if (section instanceof Map && addition instanceof Map) {
    for (const [name, value] of addition) {
      if (section.has(name)) reject(pointer(at, name), `${path} defines ${name} again`);
      section.set(name, value);
    }
  } else reject(at, `${key} in ${path} cannot be joined with the rest`);
}

function joinParts(document: Members, from: string, read: Read): void {
  const parts = document.has("include") ? document.get("include") : [];
  if (!Array.isArray(parts)) reject("/include", "expected an array of paths");
  document.delete("include");
  const seen = new Set([from]);
  for (const [i, written] of parts.entries()) {
    const at = `/include/${i}`;
    const path = resolvePath(from, written, at);
    if (seen.has(path)) reject(at, `${path} is included twice`);
    seen.add(path);
    for (const [key, value] of fetchObject(read, path, at)) {
      const inPart = SECTIONS.get(key)?.inPart;
      if (inPart === "refused" || LINKS.includes(key))
        reject(pointer("", key), `the part ${path} may not have ${key}`);
      if (inPart !== "dropped") joinSection(document, key, value, path);
    }
  }
}

export function flatten(text: string, rootPath: string, read: Read): Value {
  const overlays: Members[] = [];
  let path = normalisePath(rootPath);
  const chain = [path];
  let document = readObject(text, path);
  joinParts(document, path, read);
  while (document.has("extends")) {
    path = resolvePath(path, document.get("extends") ?? null, "/extends");
    if (chain.includes(path)) reject("/extends", `${path} extends itself`);
    if (chain.push(path) > MAX_OVERLAY_CHAIN + 1)
      reject("/extends", `over ${MAX_OVERLAY_CHAIN} bases deep`);
    document.delete("extends");
    overlays.push(document);
    document = fetchObject(read, path, "/extends");
    joinParts(document, path, read);
  }
  for (const layer of [...overlays, document]) refuseSheets(layer);
  return overlays.reduceRight<Value>((base, overlay) => mergePatch(base, overlay), document);
}
