"""Scores CoNLL predictions with seqeval: seqeval_scores.py GOLD PREDICTIONS..."""

import json
import re
import sys
import time

from seqeval.metrics import classification_report
from seqeval.scheme import IOB2


def tags(path):
    with open(path, encoding="utf-8") as file:
        posts = re.split(r"\n\s*\n", file.read().strip())
    return [[line.split()[-1] for line in post.split("\n")] for post in posts]


def score(gold, path):
    predicted = tags(path)
    start = time.perf_counter()
    lenient = classification_report(gold, predicted, output_dict=True, zero_division=0)
    seconds = time.perf_counter() - start
    strict = classification_report(gold, predicted, output_dict=True, zero_division=0, mode="strict", scheme=IOB2)
    return {"lenient": lenient, "strict": strict, "seconds": seconds}


gold = tags(sys.argv[1])
print(json.dumps([score(gold, path) for path in sys.argv[2:]], default=float))
