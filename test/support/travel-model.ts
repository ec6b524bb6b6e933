import { type Document, entityAt } from "../../src/core/document.ts";
import { type Tagger, train } from "../../src/node.ts";

const PEOPLE = ["Asha", "Diego", "Meera", "Tomás", "राहुल"];
const PLACES = ["Pune", "Sevilla", "Dhaka", "Quito", "Oslo", "Goa", "दिल्ली"];

function labelledPost(index: number): Document {
  const [person, place] = [PEOPLE[index % PEOPLE.length], PLACES[index % PLACES.length]];
  const text = `😍 ${person} va a ${place} on day ${index}`;
  const entity = (name: string, label: string) =>
    entityAt(text, { start: text.indexOf(name), end: text.indexOf(name) + name.length }, label);
  return { text, entities: [entity(person, "PERSON"), entity(place, "PLACE")] };
}

/** Distinct posts, each naming a person and a place. */
export function travelPosts(count: number, first = 0): string[] {
  return Array.from({ length: count }, (_, index) => labelledPost(first + index).text);
}

/** A model that trains in moments and finds both names in `travelPosts`, or only those with `label`. */
export function travelModel(label?: string): Promise<Tagger> {
  const documents = Array.from({ length: 70 }, (_, index) => labelledPost(index));
  for (const document of documents) document.entities = document.entities?.filter((e) => !label || e.label === label);
  return train(documents, { learner: "crf", iterations: 20, threads: 1 });
}
