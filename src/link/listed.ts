// The things of a user's gazetteer that have ids or aliases. They come before anything in the table.

import type { Link } from "../core/document.ts";
import type { ListedLinks } from "../core/model/model.ts";
import { squeeze } from "../core/text/words.ts";
import { keysOneEditFrom, nameKey } from "./key.ts";
import { idOfName, type LinkTable } from "./table.ts";

export class ListedLinker {
  private readonly byKey = new Map<string, { label: string; link: Link }[]>();
  /** Rows with one id are one thing, which the first of them names. */
  private readonly links = new Map<string, Link>();
  private readonly fuzzy: boolean;

  constructor(
    { things, fuzzy }: ListedLinks,
    private readonly table: LinkTable,
  ) {
    this.fuzzy = fuzzy;
    const { links } = this;
    for (const { label, name, aliases = [], id = idOfName(name), ...position } of things) {
      const link = Object.assign(links.get(id) ?? { id, name }, position);
      links.set(id, link);
      for (const key of [name, ...aliases].map(nameKey)) {
        if (!this.byKey.get(key)?.push({ label, link })) this.byKey.set(key, [{ label, link }]);
      }
    }
  }

  /** An id of the table's brings its coordinates. */
  byId(id: string): Link | undefined {
    const link = this.links.get(id);
    return link && id.includes(":") ? { ...this.table.find(id)?.link, ...link } : link;
  }

  /** The things with this name, those of `label` if there are any. */
  linksOf(name: string, label?: string): { label: string; link: Link }[] {
    const key = nameKey(name);
    let things = this.byKey.get(key) ?? [];
    if (things.length === 0 && this.fuzzy && key.length <= 64) {
      const near = [squeeze(key, 1), squeeze(key, 2), ...(key.length >= 5 ? keysOneEditFrom(key) : [])];
      things = near.flatMap((other) => this.byKey.get(other) ?? []).filter((thing) => thing.label === label);
    }
    if (things.some((thing) => thing.label === label)) things = things.filter((thing) => thing.label === label);
    return [...new Map(things.map((thing) => [thing.link.id, thing])).values()].map(({ label: own, link }) => ({
      label: own,
      link: this.byId(link.id) as Link,
    }));
  }
}
