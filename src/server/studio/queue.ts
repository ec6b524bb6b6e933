import type * as z from "zod";
import { samePerson } from "./annotations.ts";
import type { Project } from "./project.ts";
import type { PostState, QueueOrder, queueRequest } from "./protocol.ts";

/** One post in this many is held out of training, to be scored on. */
export const HELD_OUT_ONE_IN = 5;
/** How long a post that was handed to one person is kept from the others. */
const LEASE_MS = 10 * 60_000;

// In each query ?1 is a JSON array of posts to pass over and ?2 a count. All walk an index and stop at the count.
const FRESH = "posts.id NOT IN (SELECT value FROM json_each(?1))";
const shuffled = (heldOut: 0 | 1): string =>
  `SELECT id FROM posts WHERE state = 'open' AND held_out = ${heldOut} AND ${FRESH} ORDER BY fingerprint LIMIT ?2`;
const LEAST_CERTAIN = `SELECT id FROM uncertainties CROSS JOIN posts ON id = post
  WHERE state = 'open' AND ${FRESH} ORDER BY uncertainty DESC LIMIT ?2`;
const asImported = (state: PostState): string =>
  `SELECT id FROM posts WHERE state = '${state}' AND ${FRESH} ORDER BY id LIMIT ?2`;
const LABELLED_BY_OTHERS = `SELECT id FROM posts WHERE state = 'labelled' AND ${FRESH} AND NOT EXISTS
  (SELECT 1 FROM saves WHERE post = posts.id AND current AND person = ?3 AND kind <> 'withdraw') ORDER BY id LIMIT ?2`;
const STILL_OPEN =
  "SELECT count(*) AS waiting FROM json_each(?) CROSS JOIN posts ON posts.id = value WHERE state = 'open'";

/** Decides which posts a person sees next. */
export class Queue {
  private readonly leases = new Map<number, { person: string; until: number }>();

  constructor(private readonly project: Project) {}

  next({ person: name, order, count, except }: z.output<typeof queueRequest>): number[] {
    const person = this.project.spellingOf(name);
    const now = Date.now();
    for (const [post, { until }] of this.leases) if (until < now) this.leases.delete(post);
    const leased = [...this.leases].filter(([, lease]) => !samePerson(lease.person, person)).map(([post]) => post);
    let posts = this.choose(order, person, count, [...except, ...leased]);
    if (posts.length === 0 && leased.length > 0) posts = this.choose(order, person, count, except);
    for (const post of posts) this.leases.set(post, { person, until: now + LEASE_MS });
    return posts;
  }

  private choose(order: QueueOrder, person: string, count: number, except: number[]): number[] {
    const take = (sql: string, without: number[], ...more: string[]): number[] =>
      this.project.all<{ id: number }>(sql, JSON.stringify(without), count, ...more).map(({ id }) => id);
    if (order === "imported") return take(asImported("open"), except);
    if (order === "disputed") return take(asImported("disputed"), except);
    if (order === "second") return take(LABELLED_BY_OTHERS, except, person);

    // Held-out posts always come in random order, so that their score is not that of the hardest posts.
    const heldOut = take(shuffled(1), except);
    const training = order === "uncertain" ? take(LEAST_CERTAIN, except) : [];
    training.push(...take(shuffled(0), [...except, ...training]));
    const [{ waiting }] = this.project.all<{ waiting: number }>(STILL_OPEN, JSON.stringify(except));
    let position = this.project.counts.labelled + this.project.counts.skipped + waiting;
    const posts: number[] = [];
    while (posts.length < count && heldOut.length + training.length > 0) {
      const heldOutIsDue = ++position % HELD_OUT_ONE_IN === 0 && heldOut.length > 0;
      posts.push(...(heldOutIsDue || training.length === 0 ? heldOut : training).splice(0, 1));
    }
    return posts;
  }
}
