import { post } from "../corpus/support.ts";

const place = (id, name, region, country = "US") => ({ id: `geonames:${id}`, name, lat: 1, lon: 2, country, region });

const LINKS = {
  Moore: place(1, "Moore", "Oklahoma"),
  Oklahoma: place(2, "Oklahoma", undefined),
  Texas: place(3, "Texas", undefined),
  WestTX: place(4, "West", "Texas"),
  WestCM: place(5, "West", undefined, "CM"),
  NYC: place(6, "New York City", "New York"),
  Harris: place(7, "Harris County", "Texas"),
  Berlin: place(8, "Berlin", "Berlin", "DE"),
  Vermont: place(9, "Vermont", undefined),
  Modi: { id: "wikidata:Q1", name: "Narendra Modi" },
  Kamala: { id: "name:Kamala_Harris", name: "Kamala Harris" },
};

/** A post as a model tagged it: `[Moore](LOCATION 0.8 Moore)` has a label, a score and a link. */
export function tagged(marked, fields?) {
  const { text, entities } = post(marked);
  return {
    text,
    fields,
    entities: entities.map((entity) => {
      const [label, score = 0.8, link] = entity.label.split(" ");
      return { ...entity, label, score: Number(score), link: LINKS[link] };
    }),
  };
}

export const times = (count, marked) => Array.from({ length: count }, () => tagged(marked));
