// Counts the mentions of a collection by form: a spelling with all that its own post says of it. Mentions of one form
// are never told apart afterwards, so resolve.ts works on forms, however many posts there were.

import type { Document, Entity, Link } from "../core/document.ts";
import { detached } from "../core/text/detached.ts";
import { type Cue, cueOf, isInHashtag, placesBeside, stormsIn } from "./cues.ts";
import { WordUses } from "./word-uses.ts";

export interface Form extends Cue {
  /** Never reused, even after the form is forgotten. */
  id: number;
  text: string;
  label: string;
  link?: Link;
  /** The model had little doubt of the label. */
  sure: boolean;
  mentions: number;
  /** Those of them that are in a hashtag, and those of each outcome of `placesBeside`. */
  inHashtags: number;
  atHome: number;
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

/** Capitals throughout make a word another: `US`, `WHO`. A link of two letters is a code, such as the `ok` of `#okwx`. */
const mayBeCommonWord = ({ text, link, sure }: Form): boolean =>
  !sure && /^\p{L}\p{Ll}+$/u.test(text) && (text.length > 2 || !link);

export class FormTally {
  /** Whether rare forms were forgotten, so that a count may be a little low. */
  approximate = false;
  /** Every id is less. */
  formsSeen = 0;
  /** The mentions of forgotten forms, by label. */
  readonly forgotten = new Map<string, number>();
  /** The weight of posts that name a storm, by the key of its name. */
  readonly storms = new Map<string, number>();
  private readonly wordUses = new WordUses();
  private byText = new Map<string, Form[]>();
  private size = 0;

  constructor(private readonly capacity = MOST_FORMS) {}

  /** Gives the form of each of the post's entities. */
  add(post: Document, isRetweet = false): Form[] {
    const share = isRetweet ? RETWEET_WEIGHT : 1;
    for (const key of stormsIn(post.text)) {
      const seen = this.storms.get(key);
      if (seen || this.storms.size < MOST_STORMS) this.storms.set(detached(key), (seen ?? 0) + share);
    }
    this.wordUses.count(post);
    if (this.size > this.capacity) this.forget();
    const { text, entities = [] } = post;
    const forms: Form[] = [];
    for (let index = 0; index < entities.length; index++) {
      const entity = entities[index];
      const form = this.formOf(entity, cueOf(text, entities, index));
      const company = placesBeside(entities, index);
      if (company) form[company]++;
      if (isInHashtag(text, entity.start)) form.inHashtags++;
      form.mentions++;
      form.weight += share * (entity.score ?? 1);
      forms.push(form);
    }
    return forms;
  }

  /** How often posts have a form's word in lower case, if it may be a common word. */
  inLowerCase(form: Form): number {
    return mayBeCommonWord(form) ? this.wordUses.of(form.text) : 0;
  }

  /** In the order that they were first seen. */
  forms(): Form[] {
    return [...this.byText.values()].flat().sort((a, b) => a.id - b.id);
  }

  private formOf({ text, label, link, score = 1 }: Entity, { cue, beside }: Cue): Form {
    const sure = score >= SURE_SCORE;
    const known = this.byText.get(text);
    for (let at = 0; known && at < known.length; at++) {
      const form = known[at];
      const isAlike = form.sure === sure && form.cue === cue && form.label === label && form.beside === beside;
      if (isAlike && form.link?.id === link?.id) return form;
    }
    const form: Form = {
      id: this.formsSeen++,
      text: known?.[0].text ?? detached(text),
      label,
      link,
      sure,
      cue,
      beside: beside && detached(beside),
      mentions: 0,
      inHashtags: 0,
      atHome: 0,
      abroad: 0,
      weight: 0,
    };
    this.keep(form);
    if (mayBeCommonWord(form)) this.wordUses.watch(text);
    return form;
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
