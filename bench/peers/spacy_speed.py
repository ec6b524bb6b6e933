"""Prints the seconds that spaCy's en_core_web_lg, with every part but NER removed, takes over a file of posts."""

import json
import sys
import time

import spacy

nlp = spacy.load("en_core_web_lg", enable=["ner"])
with open(sys.argv[1], encoding="utf-8") as file:
    posts = file.read().split("\n")
list(nlp.pipe(["Warming up in London."] * 20))

start = time.perf_counter()
entities = sum(len(document.ents) for document in nlp.pipe(posts, batch_size=256))
print(json.dumps({"seconds": time.perf_counter() - start, "entities": entities}))
