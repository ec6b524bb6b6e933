"""Usage: spacy_speed.py POSTS.json COUNTS. Prints the seconds that spaCy's en_core_web_lg, with every part but NER
removed, has spent on the posts when it reaches each of the counts."""

import json
import sys
import time

import spacy

nlp = spacy.load("en_core_web_lg", enable=["ner"])
with open(sys.argv[1], encoding="utf-8") as file:
    posts = json.load(file)
counts = json.loads(sys.argv[2])
nlp("Warming up in London.")

seconds = []
start = time.perf_counter()
for done, count in zip([0, *counts], counts):
    sum(len(document.ents) for document in nlp.pipe(posts[done:count], batch_size=256))
    seconds.append(time.perf_counter() - start)
print(json.dumps(seconds))
