"""Reads a JSON list of texts and prints the entities that a spaCy pipeline finds in each, with UTF-16 offsets."""

import json
import sys

import spacy


def utf16(text: str, index: int) -> int:
    return len(text[:index].encode("utf-16-le")) // 2


nlp = spacy.load(sys.argv[1], exclude=["tagger", "parser", "attribute_ruler", "lemmatizer"])
found = [
    [
        {"start": utf16(doc.text, span.start_char), "end": utf16(doc.text, span.end_char), "label": span.label_}
        for span in doc.ents
    ]
    for doc in nlp.pipe(json.load(sys.stdin))
]
json.dump(found, sys.stdout)
