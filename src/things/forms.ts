// Counts the mentions of a collection by form: a spelling with all that its own post says of it. Mentions of one form
// are never told apart afterwards, so resolve.ts works on forms, however many posts there were.

import type { Document, Link } from "../core/document.ts";
import { detached } from "../core/text/detached.ts";
import { HASH_START, hashEnd, hashStep, hashString } from "../core/util/hash.ts";
import { type Cue, cueOf, isAbroad, isInHashtag, stormsIn } from "./cues.ts";

export interface Form extends Cue {
  /** Never reused, even after the form is forgotten. */
  id: number;
  text: string;
  label: string;
  link?: Link;
  /** The model had little doubt of the label. */
  sure: boolean;
  mentions: number;
  /** Those of them that are in a hashtag, and those that `isAbroad`. */
  inHashtags: number;
  abroad: number;
  /** Its say in a vote: the sum of its mentions' scores, with retweets discounted. */
  weight: number;
}

const SURE_SCORE = 0.9;
/** A retweet repeats its original's mistakes, so it is little further evidence. */
const RETWEET_WEIGHT = 0.25;
/** Past so many forms the rarer half is forgotten, so memory stays flat. */
const MOST_FORMS = 150_000;
const MOST_STORMS = 10_000;
const MOST_WORDS = 100_000;
const [SPACE, LOWER_CASE_A] = [32, 97];

/** Capitals throughout make a word another: `US`, `WHO`. A link of two letters is a code, such as the `ok` of `#okwx`. */
const mayBeCommonWord = ({ text, link, sure }: Form): boolean =>
  !sure && /^\p{L}\p{Ll}+$/u.test(text) && (text.length > 2 || !link);

export class FormTally {
  /** Whether rare forms were forgotten, so that a count may be a little low. */
  approximate = false;
  /** The mentions of forgotten forms, by label. */
  readonly forgotten = new Map<string, number>();
  /** The weight of posts that name a storm, by the key of its name. */
  readonly storms = new Map<string, number>();
  /** By the hash of each word that the model doubtfully took for a name, how often posts have had it in lower case since. */
  private readonly wordUses = new Map<number, number>();
  private byText = new Map<string, Form[]>();
  private size = 0;
  private nextId = 0;

  constructor(private readonly capacity = MOST_FORMS) {}

  /** Gives the form of each of the post's entities. */
  add(post: Document, isRetweet = false): Form[] {
    const share = isRetweet ? RETWEET_WEIGHT : 1;
    for (const key of stormsIn(post.text)) {
      const seen = this.storms.get(key);
      if (seen || this.storms.size < MOST_STORMS) this.storms.set(detached(key), (seen ?? 0) + share);
    }
    this.countWords(post);
    if (this.size > this.capacity) this.forget();
    return (post.entities ?? []).map(({ text, label, link, start, score = 1 }, index) => {
      const cue = cueOf(post, index);
      const sure = score >= SURE_SCORE;
      const known = this.byText.get(text);
      let form = known?.find(
        (other) =>
          other.label === label &&
          other.link?.id === link?.id &&
          other.sure === sure &&
          other.cue === cue.cue &&
          other.beside === cue.beside,
      );
      if (!form) {
        const [own, beside] = [known?.[0].text ?? detached(text), cue.beside && detached(cue.beside)];
        form = {
          id: this.nextId++,
          text: own,
          label,
          link,
          sure,
          cue: cue.cue,
          beside,
          mentions: 0,
          inHashtags: 0,
          abroad: 0,
          weight: 0,
        };
        this.keep(form);
        const word = mayBeCommonWord(form) && hashString(own.toLowerCase());
        if (word && !this.wordUses.has(word) && this.wordUses.size < MOST_WORDS) this.wordUses.set(word, 0);
      }
      form.mentions++;
      if (isInHashtag(post.text, start)) form.inHashtags++;
      if (isAbroad(post, index)) form.abroad++;
      form.weight += share * score;
      return form;
    });
  }

  /** How often posts have a form's word in lower case, if it may be a common word. */
  inLowerCase(form: Form): number {
    return (mayBeCommonWord(form) && this.wordUses.get(hashString(form.text.toLowerCase()))) || 0;
  }

  /** In the order that they were first seen. */
  forms(): Form[] {
    return [...this.byText.values()].flat().sort((a, b) => a.id - b.id);
  }

  /** Counts the words outside names. It reads every word of every post, so it hashes them where they stand. */
  private countWords({ text, entities = [] }: Document): void {
    for (let start = 0, end = 0, next = 0; start < text.length; start = end + 1) {
      let hash = HASH_START;
      for (end = start; end < text.length && text.charCodeAt(end) > SPACE; end++)
        hash = hashStep(hash, text.charCodeAt(end));
      while (next < entities.length && entities[next].end <= start) next++;
      if (text.charCodeAt(start) < LOWER_CASE_A || (next < entities.length && entities[next].start < end)) continue;
      const key = hashEnd(hash, end - start);
      const seen = this.wordUses.get(key);
      if (seen !== undefined) this.wordUses.set(key, seen + 1);
    }
  }

  private keep(form: Form): void {
    if (!this.byText.get(form.text)?.push(form)) this.byText.set(form.text, [form]);
    this.size++;
  }

  private forget(): void {
    const ranked = this.forms().sort((a, b) => b.mentions - a.mentions);
    for (const { label, mentions } of ranked.splice(this.capacity / 2)) {
      this.forgotten.set(label, (this.forgotten.get(label) ?? 0) + mentions);
    }
    [this.byText, this.size, this.approximate] = [new Map(), 0, true];
    for (const form of ranked) this.keep(form);
  }
}
