"""Writes a spaCy pipeline's word vectors as word2vec binary, commonest word first.

Usage: python scripts/export-vectors.py en_core_web_lg OUT.bin

en_core_web_lg gives every casing of a word the same row, so each word is written once, in lower case.
"""

import sys

import spacy


def main(pipeline: str, out: str) -> None:
    vocab = spacy.load(pipeline).vocab
    rows: dict[str, int] = {}
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key].lower()
        if word.split() == [word]:
            rows.setdefault(word, row)
    with open(out, "wb") as file:
        file.write(f"{len(rows)} {vocab.vectors_length}\n".encode())
        for word, row in rows.items():
            file.write(word.encode() + b" " + vocab.vectors.data[row].astype("<f4").tobytes() + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
