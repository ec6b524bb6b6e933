"""Times spaCy's PhraseMatcher: spacy_phrases.py NAMES POSTS, each a file with one on a line."""

import json
import sys
import time

import spacy
from spacy.matcher import PhraseMatcher
from spacy.util import filter_spans

names, posts = (open(path, encoding="utf8").read().split("\n") for path in sys.argv[1:])
nlp = spacy.blank("en")
start = time.perf_counter()
matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
matcher.add("NAME", list(nlp.tokenizer.pipe(names)))
built = time.perf_counter()
found = sum(len(filter_spans(matcher(doc, as_spans=True))) for doc in nlp.tokenizer.pipe(posts))
print(json.dumps({"building": built - start, "matching": time.perf_counter() - built, "found": found}))
