/** Describes a model as the plain data that a compiled spec carries. */

import { describeMetrics } from "../front/check/metrics.ts";
import { READS_HIDDEN, READS_STATE } from "../front/effects.ts";
import type { Column, Invariant, Model, Routine, Table, Ty } from "../front/model.ts";
import { byName } from "../front/read/entry.ts";
import type { Field, Meta, Type } from "../runtime/meta.ts";

function typeData(type: Ty): Type {
  switch (type.kind) {
    case "row":
      return { kind: "row", table: type.name };
    case "record":
      return { kind: "record", name: type.name };
    case "list":
      return { kind: "list", item: typeData(type.item) };
    case "map":
      return { kind: "map", table: type.table.name, item: typeData(type.item) };
    default:
      return { kind: type.kind === "bool" || type.kind === "text" ? type.kind : "int" };
  }
}

function fieldData({ name, type }: { name: string; type: Ty }): Field {
  return { name, type: typeData(type) };
}

const policyLists = new WeakMap<Model, string[]>();

export function policyNames(model: Model): string[] {
  const names =
    policyLists.get(model) ??
    [...new Set([...model.policies.keys(), "default", "first", "random"])].sort();
  policyLists.set(model, names);
  return names;
}

export function routinesOf(model: Model, kind: Routine["kind"]): Routine[] {
  const routines = model.routines.filter((routine) => routine.kind === kind);
  return byName(routines.map((routine) => [routine.name, routine])).map(([, routine]) => routine);
}

export function visibleDerived(model: Model): Routine[] {
  return routinesOf(model, "derived").filter(({ usage }) => !(usage.effects & READS_HIDDEN));
}

export function isConstant({ kind, usage }: Routine): boolean {
  return kind === "derived" && !(usage.effects & READS_STATE);
}

export function valueColumns(table: Table): Column[] {
  return [...table.columns.values()].filter((column) => column.kind === "column");
}

export function isNoted({ kind }: Invariant): boolean {
  return kind !== "always" && kind !== "never";
}

function documented<T>(data: T, doc: string | undefined): T {
  return doc === undefined ? data : { ...data, doc };
}

export function describe(model: Model): Meta {
  const { id, title, doc, version, seed, params, presets, streams, retired, search } = model;
  return {
    id,
    title,
    doc,
    version,
    seed,
    params,
    presets,
    tables: model.tables.map((table) => ({
      name: table.name,
      rows: table.rows,
      columns: valueColumns(table).map(fieldData),
    })),
    records: model.records.map(({ name, fields }) => ({
      name,
      fields: [...fields.values()].map(fieldData),
    })),
    state: model.variables.map((one) =>
      documented(
        { ...fieldData(one), hidden: one.hidden, own: one.own, resource: one.resource },
        one.doc,
      ),
    ),
    derived: visibleDerived(model).map((one) => ({
      name: one.name,
      type: typeData(one.returns),
      public: one.usage.isPublic,
      constant: isConstant(one),
    })),
    streams,
    verbs: model.verbs.map(({ name, args, doc, question }) =>
      documented(
        {
          name,
          args: args.map(({ local }) => fieldData(local)),
          ...(question && { with: question.with.map(fieldData) }),
        },
        doc,
      ),
    ),
    hasPlayers: model.players !== null,
    hasQuestions: model.hasQuestions,
    search: {
      redeals: search.redeal !== null,
      rollout: search.rollout,
      guided: model.policies.has(search.rollout),
      valued: search.value !== null,
      scored: Boolean(model.players?.score),
    },
    rules: model.rules.map(({ id, on, doc }) => documented({ id, on: on?.name ?? null }, doc)),
    events: model.events.map(({ name, args, tone, text }) => ({
      name,
      args: args.map(fieldData),
      tone,
      shown: text !== null,
    })),
    noted: model.invariants
      .filter(isNoted)
      .map(({ name, value }) => fieldData({ name, type: value.expr.type })),
    policies: policyNames(model),
    metrics: describeMetrics(model.metrics, model.players !== null),
    perceived: routinesOf(model, "perceived").map(({ name }) => name),
    migrations: model.migrations.map(({ to, rename, rows, old }) => ({
      to,
      rename,
      rows,
      old: old.map(fieldData),
    })),
    retired,
    hasView: model.view !== null,
  };
}
