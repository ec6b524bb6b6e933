// The corpora of docs/papers.md.
import type { Document } from "../../src/core/document.ts";
import { dataPath, mixtag } from "../harness.ts";

export interface Splits {
  train: Document[];
  dev?: Document[];
  test: Document[];
}

export const read = (paths: string[], options = {}): Promise<Document[]> =>
  mixtag.readCorpus(paths.map(dataPath), options);

export async function splits(training: string[], dev: string, test: string): Promise<Splits> {
  return { train: await read(training), dev: await read([dev]), test: await read([test]) };
}

const conll = (folder: string): Promise<Splits> =>
  splits([`${folder}/train.conll`], `${folder}/dev.conll`, `${folder}/test.conll`);

async function calcs(): Promise<Splits> {
  const all = await read(["calcs18-spa-eng/train.txt"]);
  return { train: all.slice(0, -2500), dev: all.slice(-2500), test: await read(["calcs18-spa-eng/validation.txt"]) };
}

/** Each `ne` token is an entity; the other gold columns are dropped. */
async function iconNames(): Promise<Splits> {
  const names = async (files: string[]): Promise<Document[]> =>
    (
      await read(
        files.map((file) => `icon-ben-eng/${file}.txt`),
        { tagColumn: 2 },
      )
    ).map(({ text, tokens, entities = [] }) => ({
      text,
      tokens,
      entities: entities.filter(({ label }) => /^ne\b/.test(label)).map((entity) => ({ ...entity, label: "ne" })),
    }));
  return {
    train: await names(["4_BN_EN_TRAIN_2015"]),
    test: await names(["1_FB_BN_EN_CR", "2_TWT_BN_EN_CR", "3_WA_BN_EN_CR_CORRECTED"]),
  };
}

export const CORPORA = {
  wnut16: () => splits(["wnut16/train", "wnut16/dev_2015"], "wnut16/dev", "wnut16/test"),
  untyped: () =>
    splits(["wnut16/train_notypes", "wnut16/dev_2015_notypes"], "wnut16/dev_notypes", "wnut16/test_notypes"),
  calcs18: calcs,
  "hin-eng-ner": () => conll("hin-eng-ner"),
  hiner: () => conll("hiner"),
  "icon-ben-eng": iconNames,
  language: async () => ({
    train: await read(["lince-lid-spa-eng/train.conll"]),
    test: await read(["lince-lid-spa-eng/dev.conll"]),
  }),
} satisfies Record<string, () => Promise<Splits>>;
