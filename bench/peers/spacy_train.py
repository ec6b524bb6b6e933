"""Trains spaCy's NER over en_core_web_lg's vectors on some posts, and prints its spans for others, in tokens."""

import json
import random
import sys

import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

PASSES = 15

with open(sys.argv[1], encoding="utf-8") as file:
    training, test = json.load(file)
spacy.util.fix_random_seed(0)
nlp = spacy.blank("en", vocab=spacy.load("en_core_web_lg", enable=[]).vocab)
ner = nlp.add_pipe("ner", config={"model": {"tok2vec": {"pretrained_vectors": True}}})


def example(post):
    gold = Doc(nlp.vocab, words=post["words"])
    gold.ents = [Span(gold, span["first"], span["last"] + 1, span["label"]) for span in post["spans"]]
    return Example(Doc(nlp.vocab, words=post["words"]), gold)


examples = [example(post) for post in training]
ner.initialize(lambda: examples, nlp=nlp)
optimizer = nlp.create_optimizer()
for _ in range(PASSES):
    random.shuffle(examples)
    for batch in spacy.util.minibatch(examples, 8):
        nlp.update(batch, sgd=optimizer, drop=0.2)

documents = ner.pipe(Doc(nlp.vocab, words=post["words"]) for post in test)
print(json.dumps([[[span.start, span.end - 1, span.label_] for span in document.ents] for document in documents]))
