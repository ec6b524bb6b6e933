// Counts the mentions of a collection by form: a spelling with all that its own post says of it. Mentions of one form
// are never told apart afterwards, so resolve.ts works on forms, however many posts there were.

import type { Document, Link } from "../core/document.ts";
import { type Cue, cueOf, stormsIn } from "./cues.ts";

export interface Form extends Cue {
  /** Never reused, even after the form is forgotten. */
  id: number;
  text: string;
  label: string;
  link?: Link;
  /** The model had little doubt of the label. */
  sure: boolean;
  mentions: number;
  /** Its say in a vote: the sum of its mentions' scores, with retweets discounted. */
  weight: number;
}

const SURE_SCORE = 0.9;
/** A retweet repeats its original's mistakes, so it is little further evidence. */
const RETWEET_WEIGHT = 0.25;
/** Past so many forms the rarer half is forgotten, so memory stays flat. */
const MOST_FORMS = 200_000;
const MOST_STORMS = 10_000;
const MOST_WORDS = 100_000;
const LOWER_CASE_A = 97;

/** A slice would keep alive the whole chunk of the file that it was cut from. */
export const detached = (text: string): string => (text.length < 13 ? text : structuredClone(text));

/** Capitals throughout make a word another: `US`, `WHO`. */
export const mayBeCommonWord = (text: string): boolean => /^\p{L}\p{Ll}{2,}$/u.test(text);

export class FormTally {
  /** Whether rare forms were forgotten, so that a count may be a little low. */
  approximate = false;
  /** The mentions of forgotten forms, by label. */
  readonly forgotten = new Map<string, number>();
  /** The weight of posts that name a storm, by the key of its name. */
  readonly storms = new Map<string, number>();
  /** For each word that the model doubtfully took for a name, how often posts have had it in lower case since. */
  readonly inLowerCase = new Map<string, number>();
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
    for (const word of post.text.split(" ")) {
      const seen = word.charCodeAt(0) >= LOWER_CASE_A ? this.inLowerCase.get(word) : undefined;
      if (seen !== undefined) this.inLowerCase.set(word, seen + 1);
    }
    if (this.size > this.capacity) this.forget();
    return (post.entities ?? []).map(({ text, label, link, score = 1 }, index) => {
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
        form = { id: this.nextId++, text: own, label, link, sure, cue: cue.cue, beside, mentions: 0, weight: 0 };
        this.keep(form);
        const word = !sure && mayBeCommonWord(own) && own.toLowerCase();
        if (word && !this.inLowerCase.has(word) && this.inLowerCase.size < MOST_WORDS) this.inLowerCase.set(word, 0);
      }
      form.mentions++;
      form.weight += share * score;
      return form;
    });
  }

  /** In the order that they were first seen. */
  forms(): Form[] {
    return [...this.byText.values()].flat().sort((a, b) => a.id - b.id);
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
