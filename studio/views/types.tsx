import type { JSX } from "preact";
import type { EntityType } from "../../src/server/studio/protocol.ts";
import { faultOf, merged, PRESETS, presetTypes, withTypes } from "../../src/server/studio/taxonomy.ts";
import { Action, Card, Choice, Problem } from "../components/controls.tsx";
import { tint } from "../format.ts";
import { post } from "../state/api.ts";
import { useStudio, useTask } from "../state/hooks.ts";

const PRESET_OPTIONS = Object.fromEntries([["", "Choose…"], ...Object.keys(PRESETS).map((title) => [title, title])]);

export function TypesCard(): JSX.Element {
  const { status, refresh, drafts, person } = useStudio();
  const draft = drafts.types;
  const [saving, start] = useTask<void>([draft]);
  const types = draft?.types ?? status.types.map(({ name, key }): EntityType => ({ name, key, was: name }));
  const labels = types.map(({ name }) => name);
  const fault = faultOf(types)?.join(" ");
  const merges = fault ? [] : types.filter((type) => !merged(types).includes(type));
  const edit = (next: EntityType[]): void => drafts.setTypes({ base: draft?.base ?? status.typesVersion, types: next });
  const change = (at: number, fields: Partial<EntityType>): void => edit(types.with(at, { ...types[at], ...fields }));
  const save = (event: Event): void => {
    event.preventDefault();
    start(async () => {
      await post("types", { ...draft, person: person || undefined });
      await refresh();
      drafts.setTypes(undefined);
    });
  };
  return (
    <Card
      title="Entity types"
      hint="Each type has a key for labelling. Renaming a type renames it in every label. To merge two, give one the other's name."
    >
      <form class="stack" onSubmit={save}>
        <div class="type-rows">
          {types.map(({ name, key }, at) => (
            <div class="type-row" key={at} style={tint(name, labels)}>
              <input
                aria-label={`Name of type ${at + 1}`}
                placeholder="Name"
                value={name}
                onInput={(event) => change(at, { name: event.currentTarget.value.replace(/\s/g, "_") })}
              />
              <input
                aria-label={`Key of type ${at + 1}`}
                class="key"
                maxLength={1}
                value={key}
                onInput={(event) => change(at, { key: event.currentTarget.value.toLowerCase() })}
              />
              <button type="button" aria-label={`Remove ${name}`} onClick={() => edit(types.toSpliced(at, 1))}>
                ×
              </button>
            </div>
          ))}
        </div>
        <div class="row">
          <Choice
            label="Start from a preset"
            value=""
            options={PRESET_OPTIONS}
            onChange={(title) => edit(presetTypes(title))}
          />
          <Action onClick={() => edit(withTypes(types, [""]))}>Add a type</Action>
          {draft && (
            <>
              <Action onClick={() => drafts.setTypes(undefined)}>Cancel</Action>
              <button type="submit" class="primary" disabled={!!fault || saving.busy}>
                Save types
              </button>
            </>
          )}
        </div>
        {draft && !fault && (
          <p class="notice">
            These changes are not saved yet.
            {merges.map(({ was, name }) => ` ${was} will be merged into ${name}.`)}
          </p>
        )}
        {labels.includes("") ? <p class="hint">{fault}</p> : <Problem message={fault ?? saving.error} />}
      </form>
    </Card>
  );
}
