// What each post's counts need, kept until the whole collection has said which things its names stand for.

import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { detached } from "../core/text/detached.ts";
import { seededRandom } from "../core/util/random.ts";
import { valueAt } from "../corpus/fields.ts";
import { stringifyJson } from "../corpus/json-text.ts";
import { quote, type Reporter } from "../corpus/problems.ts";
import { isRetweet } from "../corpus/retweets.ts";
import { type Form, FormTally } from "../things/forms.ts";
import { DateReader } from "./dates.ts";
import type { CountOptions } from "./options.ts";

/** Some posts, as numbers. */
export interface Page {
  /** For each post: its flags, its file, its value in each `by` column, its number of mentions, and their forms. */
  numbers: Int32Array;
  /** For each post: its time read day first, and month first; NaN if it has none. */
  times: Float64Array;
  /** Of each post that may serve as an example: its text, and the start and end of each mention. */
  texts: string[];
  spans: number[];
}

/** Where pages wait: in an array, or in a temporary file. It is read more than once. */
export interface PageStore {
  add(page: Page): unknown;
  all(): Iterable<Page> | AsyncIterable<Page>;
}

/** One post of the log. The reader reuses it. */
export interface LoggedPost {
  isRetweet: boolean;
  time: number;
  /** An index into each column's `values`. */
  values: Int32Array;
  forms: Int32Array;
  text?: string;
  spans?: number[];
}

const [RETWEET, HAS_TEXT] = [1, 2];
const PAGE_POSTS = 8192;
/** Values told apart in one column. Any later ones count together. */
const MOST_VALUES = 100_000;
const [NO_VALUE, OTHER_VALUES] = ["(none)", "(other)"];
/** Posts in which a column that an option names must show itself. */
const SEARCHED = 20_000;

/** A column to count by. */
class Column {
  readonly values: string[] = [];
  isPresent = false;
  private readonly indices = new Map<string, number>();

  constructor(readonly name: string) {}

  indexOf({ fields = {}, source }: Document, reporter: Reporter): number {
    const given = valueAt(fields, this.name);
    const value = given === undefined && this.name === "file" ? source?.file : given;
    this.isPresent ||= value !== undefined;
    const parts = [value ?? ""].flat().map((part) => (typeof part === "object" ? stringifyJson(part) : `${part}`));
    let text = parts.join(", ").trim().slice(0, 200) || NO_VALUE;
    if (!this.indices.has(text) && this.values.length >= MOST_VALUES) {
      reporter.tally(`Posts counted as ${OTHER_VALUES}, past ${MOST_VALUES} values of ${quote(this.name)}`, source);
      text = OTHER_VALUES;
    }
    if (!this.indices.has(text)) this.indices.set(this.values[this.values.push(detached(text)) - 1], this.indices.size);
    return this.indices.get(text) as number;
  }
}

export class PostLog {
  readonly tally = new FormTally();
  readonly dates: DateReader;
  readonly columns: Column[];
  readonly files = new Map<string | undefined, number>();
  private posts = 0;
  private fieldNames?: string[];
  private page = { numbers: [] as number[], times: [] as number[], texts: [] as string[], spans: [] as number[] };
  private readonly random = seededRandom(0);

  constructor(
    private readonly options: CountOptions & { examples: number },
    private readonly reporter: Reporter,
    private readonly store: PageStore,
  ) {
    this.dates = new DateReader(options, reporter);
    this.columns = [...new Set(options.by)].map((name) => new Column(name));
  }

  async add(posts: readonly Document[]): Promise<void> {
    for (const post of posts) {
      this.note(post);
      if (++this.posts === SEARCHED) this.checkColumns();
      if (this.posts % PAGE_POSTS === 0) await this.turnPage();
    }
  }

  async close(): Promise<void> {
    if (this.posts > 0) this.checkColumns();
    await this.turnPage();
  }

  /** Shows `visit` every post, in order. */
  async replay(visit: (post: LoggedPost) => void): Promise<void> {
    const orders = this.dates.orders();
    const post = {} as LoggedPost;
    for await (const { numbers, times, texts, spans } of this.store.all()) {
      this.options.signal?.throwIfAborted();
      for (let [at, index, text, span] = [0, 0, 0, 0]; at < numbers.length; index++) {
        const flags = numbers[at++];
        post.isRetweet = (flags & RETWEET) !== 0;
        post.time = times[2 * index + Number(orders[numbers[at++]] ?? false)];
        post.values = numbers.subarray(at, at + this.columns.length);
        at += this.columns.length + 1;
        post.forms = numbers.subarray(at, at + numbers[at - 1]);
        at += post.forms.length;
        post.text = flags & HAS_TEXT ? texts[text++] : undefined;
        post.spans = flags & HAS_TEXT ? spans.slice(span, span + 2 * post.forms.length) : undefined;
        span += post.spans?.length ?? 0;
        visit(post);
      }
    }
  }

  private note(post: Document): void {
    const { numbers, times, texts, spans } = this.page;
    const name = post.source?.file;
    if (!this.files.has(name)) this.files.set(name, this.files.size);
    const file = this.files.get(name) as number;
    this.fieldNames ??= post.fields && Object.keys(post.fields);
    const retweet = isRetweet(post);
    const forms = this.tally.add(post, retweet);
    // A form's n-th mention is kept with a chance of `examples` / n, so few texts are kept and late ones are among them.
    const isKept = ({ mentions }: Form): boolean => this.random() * mentions < this.options.examples;
    const hasText = forms.some(isKept);
    numbers.push((retweet ? RETWEET : 0) | (hasText ? HAS_TEXT : 0), file);
    for (const column of this.columns) numbers.push(column.indexOf(post, this.reporter));
    numbers.push(forms.length);
    for (const { id } of forms) numbers.push(id);
    const date = this.dates.read(post, file);
    times.push(date?.dayFirst ?? Number.NaN, date?.monthFirst ?? Number.NaN);
    if (!hasText) return;
    texts.push(post.text);
    for (const { start, end } of post.entities ?? []) spans.push(start, end);
  }

  private async turnPage(): Promise<void> {
    const { numbers, times, texts, spans } = this.page;
    this.page = { numbers: [], times: [], texts: [], spans: [] };
    await this.store.add({ numbers: Int32Array.from(numbers), times: Float64Array.from(times), texts, spans });
  }

  private checkColumns(): void {
    const { dateField = "none" } = this.options;
    const hasDates = dateField === "none" || this.dates.files.some((file) => file.field !== undefined);
    const [flag, name] = hasDates
      ? ["--by", this.columns.find(({ isPresent }) => !isPresent)?.name]
      : ["--date-field", dateField];
    if (name === undefined) return;
    const listed = this.fieldNames?.slice(0, 40).map(quote).join(", ");
    const remedy = listed ? `Choose from ${listed}.` : "Give a table or JSON, since these posts have only their text.";
    throw new MixtagError("usage", `The posts have no column ${quote(name)} for ${flag}.`, remedy);
  }
}
