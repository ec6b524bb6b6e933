// What each post's counts need, kept until the whole collection has said which things its names stand for.

import type { Document } from "../core/document.ts";
import { MixtagError } from "../core/errors.ts";
import { detached } from "../core/text/detached.ts";
import { IntegerList } from "../core/util/integer-list.ts";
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
  /**
   * For each post: whether it is a retweet, its file, the bytes of its text or -1, its value in each `by` column, its
   * number of mentions, and their forms. If it has a text, the start and end of each mention follow.
   */
  numbers: Int32Array;
  /** For each post: its time read day first, and month first; NaN if it has none. */
  times: Float64Array;
  /** The posts that may serve as examples, in UTF-8. */
  texts: Uint8Array;
}

/** Where pages wait: in an array, or in a temporary file. It copies a page that it is given, and is read more than once. */
export interface PageStore {
  add(page: Page): unknown;
  all(): Iterable<Page> | AsyncIterable<Page>;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A cursor over the posts of a page. */
export class LoggedPost {
  isRetweet = false;
  time = Number.NaN;
  mentions = 0;
  hasText = false;
  /** Where its values and its forms start in `numbers`, and its text lies in `texts`. */
  private values = 0;
  private forms = 0;
  private textStart = 0;
  private textEnd = 0;
  private index = -1;

  constructor(
    private readonly page: Page,
    private readonly columns: number,
    /** For each file, whether its months come first. */
    private readonly orders: readonly boolean[],
  ) {}

  /** Moves to the next post, if there is one. */
  next(): boolean {
    const { numbers, times } = this.page;
    const at = this.forms + this.mentions * (this.hasText ? 3 : 1);
    if (at >= numbers.length) return false;
    this.isRetweet = numbers[at] === 1;
    this.time = times[2 * ++this.index + (this.orders[numbers[at + 1]] ? 1 : 0)];
    this.hasText = numbers[at + 2] >= 0;
    this.textStart = this.textEnd;
    if (this.hasText) this.textEnd += numbers[at + 2];
    this.values = at + 3;
    this.mentions = numbers[this.values + this.columns];
    this.forms = this.values + this.columns + 1;
    return true;
  }

  /** An index into the column's `values`. */
  value(column: number): number {
    return this.page.numbers[this.values + column];
  }

  form(mention: number): number {
    return this.page.numbers[this.forms + mention];
  }

  span(mention: number): [start: number, end: number] {
    const at = this.forms + this.mentions + 2 * mention;
    return [this.page.numbers[at], this.page.numbers[at + 1]];
  }

  text(): string {
    return decoder.decode(this.page.texts.subarray(this.textStart, this.textEnd));
  }
}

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
    const known = typeof value === "string" ? this.indices.get(value) : undefined;
    if (known !== undefined) return known;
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
  /** The page that is being written. */
  private readonly numbers = new IntegerList();
  private readonly times = new Float64Array(2 * PAGE_POSTS);
  private texts = new Uint8Array(2 ** 16);
  private textBytes = 0;
  private readonly encoder = new TextEncoder();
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
    if (this.numbers.length > 0) await this.turnPage();
  }

  /** Shows `visit` every post, in order. */
  async replay(visit: (post: LoggedPost) => void): Promise<void> {
    const orders = this.dates.orders();
    for await (const page of this.store.all()) {
      this.options.signal?.throwIfAborted();
      const post = new LoggedPost(page, this.columns.length, orders);
      while (post.next()) visit(post);
    }
  }

  private note(post: Document): void {
    const { numbers, times } = this;
    const name = post.source?.file;
    if (!this.files.has(name)) this.files.set(name, this.files.size);
    const file = this.files.get(name) as number;
    this.fieldNames ??= post.fields && Object.keys(post.fields);
    const retweet = isRetweet(post);
    const forms = this.tally.add(post, retweet);
    // A form's n-th mention is kept with a chance of `examples` / n, so few texts are kept and late ones are among them.
    const isKept = ({ mentions }: Form): boolean => this.random() * mentions < this.options.examples;
    const hasText = forms.some(isKept);
    numbers.push(Number(retweet));
    numbers.push(file);
    numbers.push(hasText ? this.keepText(post.text) : -1);
    for (const column of this.columns) numbers.push(column.indexOf(post, this.reporter));
    numbers.push(forms.length);
    for (const { id } of forms) numbers.push(id);
    for (const { start, end } of (hasText && post.entities) || []) {
      numbers.push(start);
      numbers.push(end);
    }
    const date = this.dates.read(post, file);
    times[2 * (this.posts % PAGE_POSTS)] = date?.dayFirst ?? Number.NaN;
    times[2 * (this.posts % PAGE_POSTS) + 1] = date?.monthFirst ?? Number.NaN;
  }

  /** Copies a text out at once, since a string that waited for its page would outlive the young heap. Gives its bytes. */
  private keepText(text: string): number {
    const needed = this.textBytes + 3 * text.length;
    if (needed > this.texts.length) {
      const larger = new Uint8Array(2 * needed);
      larger.set(this.texts);
      this.texts = larger;
    }
    const { written } = this.encoder.encodeInto(text, this.texts.subarray(this.textBytes));
    this.textBytes += written;
    return written;
  }

  private async turnPage(): Promise<void> {
    const page = { numbers: this.numbers.view, times: this.times, texts: this.texts.subarray(0, this.textBytes) };
    await this.store.add(page);
    this.numbers.length = this.textBytes = 0;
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
