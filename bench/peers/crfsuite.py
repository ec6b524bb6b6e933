"""python-crfsuite, for bench/linear.ts and bench/papers.ts. Each command prints one JSON value."""
import gzip
import json
import re
import resource
import sys
import time
from pathlib import Path

import pycrfsuite

TOKEN = re.compile(r"https?://\S+|[@#]?\w+(?:'\w+)?|\S")


def read_posts(path):
    """The lines of a tab-separated file, in blocks."""
    post = []
    with open(path, encoding="utf8", newline="\n") as lines:
        for line in lines:
            if line.strip():
                post.append(line.rstrip("\r\n").split("\t"))
            elif post:
                yield post
                post = []
    if post:
        yield post


def shape(word):
    classes = ("A" if c.isupper() else "a" if c.islower() else "0" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(classes))


def features(words):
    """Words, affixes and shapes: the same as bench/support/plain-recipe.json."""
    lowers = ["<edge>"] * 2 + [word.lower() for word in words] + ["<edge>"] * 2
    shapes = ["<edge>"] * 2 + [shape(word) for word in words] + ["<edge>"] * 2
    rows = []
    for t, word in enumerate(words):
        lower = lowers[t + 2]
        row = ["w=" + word, f"b-={lowers[t + 1]}|{lower}", f"b+={lower}|{lowers[t + 3]}"]
        row += [f"l{k}={lowers[t + k]}" for k in range(5)]
        row += [f"h{k}={shapes[t + k]}" for k in range(5)]
        row += [f"p{n}={lower[:n]}" for n in (1, 2, 3) if len(lower) >= n]
        row += [f"s{n}={lower[-n:]}" for n in (1, 2, 3, 4) if len(lower) >= n]
        rows.append(row)
    return rows


def with_resources(data):
    """A feature function that adds Brown clusters and every word list."""
    lexicons = Path(data, "lexicons")
    with gzip.open(lexicons / "50mpaths2.txt.gz", "rt", encoding="utf8", newline="\n") as lines:
        clusters = {cells[1]: cells[0] for cells in (line.split("\t") for line in lines)}
    phrases = {}
    for path in sorted(lexicons.glob("*/*")):
        if path.name not in ("LICENSE", "dictionaries.conf"):
            for phrase in set(path.read_text("utf8", "replace").lower().splitlines()):
                phrases.setdefault(phrase.strip(), []).append(path.name)

    def rich_features(words):
        rows = features(words)
        lowers = [word.lower() for word in words]
        for t, row in enumerate(rows):
            for k in range(max(t - 1, 0), min(t + 2, len(words))):
                if lowers[k] in clusters:
                    row += [f"c{k - t},{n}={clusters[lowers[k]][:n]}" for n in (4, 8, 12, 16)]
            for stop in range(t + 1, min(t + 6, len(words)) + 1):
                for name in phrases.get(" ".join(lowers[t:stop]), ()):
                    for k in range(t, stop):
                        rows[k].append(("B-" if k == t else "I-") + name)
        return rows

    return rich_features


def attributes(corpus, output):
    with open(output, "w", encoding="utf8") as out:
        for post in read_posts(corpus):
            for cells, row in zip(post, features([cells[0] for cells in post])):
                print(cells[-1], *(re.sub(r"([\\:])", r"\\\1", name) for name in row), sep="\t", file=out)
            print(file=out)


def train(path, model, algorithm, settings):
    trainer = pycrfsuite.Trainer(algorithm, json.loads(settings), verbose=False)
    for post in read_posts(path):
        trainer.append([cells[1:] for cells in post], [cells[0] for cells in post])
    start = time.perf_counter()
    trainer.train(model)
    seconds = time.perf_counter() - start
    last = trainer.logparser.last_iteration
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return {"seconds": seconds, "loss": last["loss"], "iterations": last["num"], "megabytes": megabytes}


def tag(model, path):
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    posts = Path(path).read_text("utf8").split("\n")
    start = time.perf_counter()
    for post in posts:
        tagger.tag(features(TOKEN.findall(post)))
    whole = time.perf_counter() - start
    decoding = 0
    for post in posts:
        items = pycrfsuite.ItemSequence(features(TOKEN.findall(post)))
        start = time.perf_counter()
        tagger.tag(items)
        decoding += time.perf_counter() - start
    return {"whole": len(posts) / whole, "decoding": len(posts) / decoding}


def system(data, corpus, test, model, output):
    """One whole run from files to a model, with clusters and lists unless `data` is empty; then its test answers."""
    start = time.perf_counter()
    describe = with_resources(data) if data else features
    trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.05, "c2": 0.1, "max_iterations": 100}, verbose=False)
    for post in read_posts(corpus):
        trainer.append(describe([cells[0] for cells in post]), [cells[-1] for cells in post])
    trainer.train(model)
    seconds = time.perf_counter() - start
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    with open(output, "w", encoding="utf8") as out:
        for post in read_posts(test):
            words = [cells[0] for cells in post]
            print(*(f"{word}\t{tag}" for word, tag in zip(words, tagger.tag(describe(words)))), "", sep="\n", file=out)
    return {"seconds": seconds}


print(json.dumps({"attributes": attributes, "train": train, "tag": tag, "system": system}[sys.argv[1]](*sys.argv[2:])))
