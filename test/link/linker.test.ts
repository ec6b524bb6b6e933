// The linker on marked posts, so that no model's mistakes bear on it.
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { markedPost } from "../../src/node/io/background.ts";
import { kilometresBetween, type Linker, tokenize } from "../../src/node.ts";
import { fakeTagger } from "../rules/fake.ts";

let linker: Linker;
beforeAll(async () => {
  linker = await fakeTagger().linker();
});

/** `[Lisbon]` is a place, and `[Lisbon](PERSON)` a person. */
function linked(marked: string, near?: string, score = 0.9) {
  const { text, entities } = markedPost(marked.replace(/\](?!\([A-Z]+\))/g, "](LOCATION)"));
  const scored = entities.map((entity) => ({ ...entity, score }));
  return linker.link({ text, tokens: tokenize(text) }, scored, { near, findPlaces: true });
}

const shown = (marked: string, near?: string) =>
  linked(marked, near)
    .map(({ link }) => (link ? [link.name, link.region, link.country].filter(Boolean).join("/") : "?"))
    .join(" + ");

describe("places", () => {
  test("a town has its GeoNames id, position, country and region", () => {
    const [{ link }] = linked("off to [Calgary]");
    expect(link).toMatchObject({ id: "geonames:5913490", name: "Calgary", country: "CA", region: "Alberta" });
    expect(kilometresBetween(link as never, { lat: 51.05, lon: -114.07 })).toBeLessThan(5);
    expect(linker.byId("geonames:5913490")).toEqual(link);
  });

  test.each([
    ["New York City", "NYC", "NY", "new york", "NewYork", "Nueva York", "न्यूयॉर्क", "New Yorkers"],
    ["Calgary", "yyc", "Calgarians", "downtown Calgary", "Calgary's", "Calgery"],
    ["Mumbai", "Bombay", "मुंबई", "मुम्बई"],
    ["Dhaka", "Dacca", "ঢাকা", "ঢাকায়", "ঢাকার", "dhakay"],
    ["Australia", "Aussie", "Australians"],
    ["São Paulo", "SaoPaulo", "SÃO PAULO", "Sa\u0303o Paulo"],
    ["Fort McMurray", "FortMcMurray", "Ft. McMurray"],
    ["United States", "U.S.", "the USA", "EEUU"],
  ])("%s has one id under its other names", (name, ...others) => {
    const ids = [name, ...others].map((spelling) => [spelling, linked(`[${spelling}]`)[0].link?.id]);
    expect(ids[0][1]).toMatch(/^geonames:/);
    expect(ids).toEqual(ids.map(([spelling]) => [spelling, ids[0][1]]));
  });

  test.each([
    ["[London]", "London/England/GB"],
    ["[London], [Ontario]", "London/Ontario/CA + Ontario/CA"],
    ["[London, Ontario]", "London/Ontario/CA + Ontario/CA"],
    ["[Paris], [TX] is not [Paris], [France]", "Paris/Texas/US + Texas/US + Paris/Île-de-France/FR + France/FR"],
    ["[Buffalo], [NY]", "Buffalo/New York/US + New York/US"],
    ["[Hyderabad] is in [Sindh]", "Hyderabad/Sindh/PK + Sindh/PK"],
    ["[Georgia] and [Armenia]", "Georgia/GE + Armenia/AM"],
    ["[Georgia] and [Alabama]", "Georgia/US + Alabama/US"],
    ["[Paris], [Texas], [Tokyo]", "Paris/Texas/US + Texas/US + Tokyo/Tokyo/JP"],
    ["[Madrid], [Texas], [Tokyo]", "Madrid/Madrid/ES + Texas/US + Tokyo/Tokyo/JP"],
    ["[Harris County], [Texas]", "Harris County/Texas/US + Texas/US"],
    ["[Mexico]", "Mexico/MX"],
  ])("the post chooses among namesakes: %s", (post, expected) => expect(shown(post)).toBe(expected));

  test.each(["[Springfield]", "[West]", "[East Coast]", "[Xqzzt]", "[Missouri river]", "[Richmond Street]"])(
    "no link is given for %s",
    (post) => expect(shown(post)).toBe("?"),
  );

  test.each([
    ["[Pathanamthitta]", /Kerala\/IN$/],
    ["[Kozhikkode]", /^Kozhikode\//],
    ["#[austintx]", /^Austin\/Texas/],
    ["[White House] aids [Texas]", /^White House\/District of Columbia/],
  ])("%s is read as its writer meant it", (post, expected) => expect(shown(post)).toMatch(expected));

  test("a facility is a place of its own, at its town's position", () => {
    const [airport, town] = linked("[calgary AIRPORT] is in [Calgary]").map(({ link }) => link);
    expect(airport).toEqual({ ...town, id: "name:Calgary_Airport,_Alberta", name: "Calgary Airport" });
  });

  test.each([
    ["[Zorbo St], [Calgary]", "Zorbo St/Alberta/CA + Calgary/Alberta/CA"],
    ["[zorbo hall] near #[Calgary]", "Zorbo Hall/Alberta/CA + Calgary/Alberta/CA"],
    ["[Zorbo] and [Calgary]", "? + Calgary/Alberta/CA"],
    ["[Tokyo], [Zorbo], [Calgary] and more", "Tokyo/Tokyo/JP + ? + Calgary/Alberta/CA"],
    ["[Zorbo] in [Alberta]", "? + Alberta/CA"],
    ["[Springfield], [Calgary]", "? + Calgary/Alberta/CA"],
  ])("an unknown place takes the position of the town that it is said to be in: %s", (post, expected) =>
    expect(shown(post)).toBe(expected),
  );

  test("a name that stands twice does not vouch for itself", () => {
    const text = "Gaza and Israel, and Gaza";
    const spans = [
      [0, 4, 0.98],
      [9, 15, 0.99],
      [21, 25, 0.995],
    ];
    const entities = spans.map(([start, end, score]) => ({
      text: text.slice(start, end),
      label: "LOCATION",
      start,
      end,
      score,
    }));
    expect(linker.link({ text, tokens: [] }, entities).map(({ link }) => link?.country)).toEqual(["PS", "IL", "PS"]);
  });

  test("districts that share a name have their own ids", () => {
    const ids = ["Texas", "Georgia"].map((state) => linked(`[Harris County], [${state}]`)[0].link?.id);
    expect(ids).toEqual(["name:Harris_County,_Texas", "name:Harris_County,_Georgia"]);
  });

  test("a town that the table lacks is not moved abroad", () => {
    expect(shown("[Warsaw], [Hawaii]")).toBe("? + Hawaii/US");
  });

  test.each(["Toronto", "Ontario, Canada", "CA", "ca", "43.65,-79.38", "geonames:6167865", "Tokyo; Toronto"])(
    "near %s, London is in Ontario, and Berlin stays in Germany",
    (near) => expect(shown("[London] or [Berlin]", near)).toMatch(/^London\/Ontario\/CA \+ Berlin.*DE$/),
  );

  test.each([
    ["Nowhereton", /not known/],
    ["", /not known/],
    ["Springfield", /may be Springfield, .+ or Springfield, /],
    ["-114.07,51.05", /latitude first/],
  ])("near %j is refused", (near, message) => expect(() => linked("hello", near)).toThrow(message));
});

describe("places that the model missed", () => {
  test.each([
    ["stay dry #abflood", "Alberta/CA"],
    ["#YYCflood #okwx", "Calgary/Alberta/CA + Oklahoma/US"],
    ["#[abflood](ORGANIZATION)", "Alberta/CA"],
    ["#[PA](ORGANIZATION)KvSL", "Pakistan/PK + Sri Lanka/LK"],
    ["#[Indvs](ORGANIZATION)Eng #banvaping", "India/IN + England/GB"],
    ["aid reaches Mozambique and Sri Lanka", "Mozambique/MZ + Sri Lanka/LK"],
    ["[Moore](PERSON), OK was hit", "Moore/Oklahoma/US + Oklahoma/US"],
    ["the [Texas coast]", "Texas/US"],
    ["I want to go, I ran, #onfire #campfire #wildfire", ""],
    ["Hurricane Sandy, Nice, Hope it is OK. IN or OUT", ""],
    ["maine kaha hai na", ""],
  ])("%s", (post, expected) => expect(shown(post)).toBe(expected));

  test("a listed name, or one of the user's own types, keeps its hashtag", () => {
    expect(linked("#[abflood](EVENT)")).toMatchObject([{ text: "abflood", label: "EVENT" }]);
    expect(linked("#[abflood](ORGANIZATION)", undefined, 1)).toMatchObject([{ text: "abflood" }]);
  });

  test("they are places, and have scores", () => {
    const [entity] = linked("go #abflood");
    expect(entity).toMatchObject({ text: "ab", label: "LOCATION", start: 4, end: 6 });
    expect(entity.score).toBeGreaterThan(0.5);
  });

  test("a team or a person with a place's name keeps its label", () => {
    const labels = linked("[Dallas](ORGANIZATION) signs [Jordan](PERSON)").map(({ label }) => label);
    expect(labels).toEqual(["ORGANIZATION", "PERSON"]);
  });
});

describe("other things", () => {
  test.each(["Narendra Modi", "Modi", "modiji", "PM Modi", "narendramodi", "narendar modiji", "मोदी"])(
    "%s is one person",
    (name) => {
      expect(linked(`[${name}](PERSON)`)[0].link).toEqual({ id: "wikidata:Q1058", name: "Narendra Modi" });
    },
  );

  test("the label chooses between a club and a city", () => {
    expect(shown("[Liverpool](ORGANIZATION) in [Liverpool]")).toBe("Liverpool FC + Liverpool/England/GB");
  });

  test.each(["[John Smith](PERSON)", "[Harris](PERSON)", "[police](ORGANIZATION)", "[London](MONEY)"])(
    "no link is given for %s",
    (post) => expect(shown(post)).toBe("?"),
  );

  test("the post's other names choose among namesakes, and vouch for a given name", () => {
    expect(shown("[Spurs](ORGANIZATION) beat [Arsenal](ORGANIZATION)")).toMatch(/^Tottenham Hotspur/);
    expect(shown("[Spurs](ORGANIZATION) beat the [Lakers](ORGANIZATION)")).toMatch(/^San Antonio Spurs/);
    expect(shown("[Sonia](PERSON) and [bhajpa](ORGANIZATION)")).toBe("Sonia Gandhi + Bharatiya Janata Party");
    expect(shown("[Sonia](PERSON) likes [Spurs](ORGANIZATION)")).toBe("? + ?");
  });

  test.each([
    "[Michael Jordan](PERSON) met [Michael B. Jordan](PERSON)",
    "[Civil War](WORK) is not [Captain America: Civil War](WORK)",
  ])("a shortened name is not taken from its own bearer: %s", (post) => {
    const [short, long] = linked(post);
    expect(long.link).toBeDefined();
    expect(short.link?.id).not.toBe(long.link?.id);
  });

  test("a subtitle is the whole title", () => {
    const [short, whole] = linked("[Dead Man's Chest](WORK), [Pirates of the Caribbean: Dead Man's Chest](WORK)");
    expect(short.link?.id).toMatch(/./);
    expect(short.link).toEqual(whole.link);
  });

  test("a short name follows the full one in its post", () => {
    expect(shown("[Kamala Harris](PERSON) spoke. [Harris](PERSON) left")).toBe("Kamala Harris + Kamala Harris");
    expect(shown("[Zorbo Obama](PERSON) spoke. [Obama](PERSON) left")).toBe("? + ?");
  });

  test("versions are kept apart", () => {
    expect(linked("[Windows 1.0](PRODUCT)")[0].link?.name).not.toBe("Windows 10");
    expect(shown("[Windows 10](PRODUCT)")).toBe("Windows 10");
  });
});

test("candidates are ranked, and their priors leave room for none of them", () => {
  const candidates = linker.candidates("Springfield", "LOCATION");
  const priors = candidates.map(({ prior }) => prior);
  expect(candidates.map(({ link }) => link.region)).toEqual(expect.arrayContaining(["Illinois", "Missouri"]));
  expect(priors).toEqual(priors.toSorted((a, b) => b - a));
  expect(priors.reduce((sum, prior) => sum + prior)).toBeLessThan(1);
  expect(linker.candidates("Springfield", "LOCATION", { near: "Oregon" })[0].link.region).toBe("Oregon");
  expect(linker.candidates("Aussies")[0]).toMatchObject({ kind: "country", demonym: true });
});

test("changing a link changes no later answer", () => {
  Object.assign(linked("[Calgary]")[0].link ?? {}, { name: "changed" });
  expect(shown("[Calgary]")).toBe("Calgary/Alberta/CA");
});

test("in any post, entities are in order, apart, and what their offsets say", () => {
  const pieces = [
    "London",
    "Paris",
    "Hilton",
    "New",
    "York",
    "OK",
    "#abflood",
    "#ParisStrong",
    "#",
    ",",
    " ",
    "-",
    "😍",
  ];
  const posts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.constant(" "), fc.string({ unit: "binary" })), {
    maxLength: 30,
  });
  const tagger = fakeTagger();
  fc.assert(
    fc.property(posts, (parts) => {
      const text = parts.join("");
      let reached = 0;
      for (const { start, end, text: name, score } of tagger.tag(text, { link: true })) {
        expect([start >= reached, end > start, text.slice(start, end), score <= 1]).toEqual([true, true, name, true]);
        reached = end;
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
