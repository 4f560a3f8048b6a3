/** Everything that compiled code calls. */

export { fault, orNull } from "./errors.ts";
export * from "./ints.ts";
export * from "./lists.ts";
export { Machine } from "./machine.ts";
export { hold, reserve, spend, tick } from "./meter.ts";
export { Stream } from "./random.ts";
export { fitText, join, joinTwo, listJson, rowsJson, showReal } from "./texts.ts";
export { addWidgets } from "./view.ts";
