/** The part of the kernel that the page ships: no parser and no compiler. */

export * from "../../core_ts/src/player.ts";
