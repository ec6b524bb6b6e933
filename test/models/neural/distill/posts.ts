import { type Document, entityAt } from "../../../../src/core/document.ts";
import { seededRandom } from "../../../../src/core/util/random.ts";

const PEOPLE = ["Maria", "John Smith", "Priya", "Carlos", "Anita Rao", "David", "Sofia", "Rahul", "Emma", "Laura"];
const PLACES = ["Paris", "New York", "Delhi", "Madrid", "Dhaka", "Lima", "Berlin", "San Diego", "Tokyo", "Cairo"];
const FRAMES = [
  "yesterday WHO flew to WHERE",
  "WHERE is where WHO lives now",
  "have you seen WHO today ?",
  "it rains a lot in WHERE",
  "nothing much happened today",
];

/** Made-up posts with the labels WHO and WHERE. */
export function namedPosts(count: number, seed = 1): Document[] {
  const random = seededRandom(seed);
  const pick = (items: string[]): string => items[Math.floor(random() * items.length)];
  return Array.from({ length: count }, () => {
    const post: Required<Pick<Document, "text" | "entities">> = { text: "", entities: [] };
    for (const part of pick(FRAMES).split(/(WHO|WHERE)/)) {
      const names = { WHO: PEOPLE, WHERE: PLACES }[part];
      const start = post.text.length;
      post.text += names ? pick(names) : part;
      if (names) post.entities.push(entityAt(post.text, { start, end: post.text.length }, part));
    }
    return post;
  });
}
