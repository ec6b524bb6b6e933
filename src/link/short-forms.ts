import type { Entity } from "../core/document.ts";
import { nameKey } from "./key.ts";
import { typeOfLabel } from "./labels.ts";

/** A bit for the letter at `at`, in either case. Any other character may hide any letter. */
function initialOf(name: string, at: number): number {
  const letter = (name.charCodeAt(at) | 32) - 97;
  return letter >= 0 && letter < 26 ? 1 << letter : -1;
}

/** Whether a person of one word starts like the first or last word of another. It spares most posts their keys. */
function mayHaveShortForm(entities: readonly Entity[]): boolean {
  let short = 0;
  let full = 0;
  for (let index = 0; index < entities.length; index++) {
    const { text, label } = entities[index];
    if (typeOfLabel(label) !== "PERSON") continue;
    if (text.includes(" ")) full |= initialOf(text, 0) | initialOf(text, text.lastIndexOf(" ") + 1);
    else short |= initialOf(text, 0);
  }
  return (short & full) !== 0;
}

/** `Odom` is the `Lamar Odom` of the same post, and never a namesake who is better known. */
export function withShortFormsLinked(entities: Entity[]): Entity[] {
  if (entities.length < 2 || !mayHaveShortForm(entities)) return entities;
  const bearers = new Map<string, Entity[]>();
  for (const entity of entities) {
    const words = typeOfLabel(entity.label) === "PERSON" ? entity.text.split(" ") : [];
    for (const key of words.length > 1 ? [nameKey(words[0]), nameKey(words[words.length - 1])] : []) {
      if (!bearers.get(key)?.push(entity)) bearers.set(key, [entity]);
    }
  }
  return entities.map((entity) => {
    const full = typeOfLabel(entity.label) === "PERSON" && bearers.get(nameKey(entity.text));
    if (!full || full.some(({ link }) => link && link.id === entity.link?.id)) return entity;
    const { link: _, ...bare } = entity;
    const { link } = full[0];
    return link && full.every((other) => other.link?.id === link.id) ? { ...bare, link: { ...link } } : bare;
  });
}
