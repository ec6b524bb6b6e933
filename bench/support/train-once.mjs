// Trains in a process of its own, so that its peak memory is its own. Arguments: a corpus, and options as JSON.
import { readCorpus, train } from "../../dist/node.js";

const documents = await readCorpus(process.argv[2], { from: "crfsuite" });
const start = performance.now();
const { data } = await train(documents, JSON.parse(process.argv[3]));
const seconds = (performance.now() - start) / 1000;
console.log(
  JSON.stringify({ seconds, ...data.trained.entities.training, megabytes: process.resourceUsage().maxRSS / 1024 }),
);
