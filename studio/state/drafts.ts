import type { EntityType } from "../../src/server/studio/protocol.ts";
import { Observable } from "./observable.ts";
import type { Job, Sheet } from "./sheet.ts";

/** An edited label set, and the version that it began from. */
export interface TypesDraft {
  base: number;
  types: EntityType[];
}

/** Edits that have not been accepted. They belong to this tab, and outlast a reload. */
export class Drafts extends Observable {
  sheets: Sheet[] = [];
  types?: TypesDraft;
  private readonly key: string;

  constructor(project: string) {
    super();
    this.key = `mixtag.drafts.${project}`;
    Object.assign(this, JSON.parse(sessionStorage.getItem(this.key) ?? "{}"));
  }

  find(job: Job, post: number): Sheet | undefined {
    return this.sheets.find((sheet) => sheet.job === job && sheet.post.id === post);
  }

  /** Keeps a sheet if it has edits, and otherwise forgets its post. */
  put(sheet: Sheet): void {
    const old = this.find(sheet.job, sheet.post.id);
    this.sheets = [...this.sheets.filter((other) => other !== old), ...(sheet.edits.length > 0 ? [sheet] : [])];
    this.store();
  }

  setTypes(types: TypesDraft | undefined): void {
    this.types = types;
    this.store();
  }

  private store(): void {
    this.changed();
    sessionStorage.setItem(this.key, JSON.stringify({ sheets: this.sheets, types: this.types }));
  }
}
