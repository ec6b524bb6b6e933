"""python-crfsuite, for bench/linear.ts and bench/papers.ts. Each command prints one JSON value."""
import gzip
import json
import re
import resource
import sys
import time
from collections import defaultdict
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


def train(path, model, settings):
    trainer = pycrfsuite.Trainer("lbfgs", json.loads(settings), verbose=False)
    for post in read_posts(path):
        trainer.append([cells[1:] for cells in post], [cells[0] for cells in post])
    trainer.train(model)
    last = trainer.logparser.last_iteration
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6
    return {"loss": last["loss"], "iterations": last["num"], "megabytes": megabytes}


def tag(model, path):
    """Posts a CPU second."""
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    posts = Path(path).read_text("utf8").split("\n")
    start = time.process_time()
    for post in posts:
        tagger.tag(features(TOKEN.findall(post)))
    whole = time.process_time() - start
    sequences = [pycrfsuite.ItemSequence(features(TOKEN.findall(post))) for post in posts[::5]]
    start = time.process_time()
    for items in sequences:
        tagger.tag(items)
    return {"whole": len(posts) / whole, "decoding": len(sequences) / (time.process_time() - start)}


class Stalled(Exception):
    pass


class StoppingTrainer(pycrfsuite.Trainer):
    """Stops as mixtag does: after three checks of the held-out posts, ten iterations apart, without a better F1.

    CRFsuite shows no weights while it trains, so the F1 is its own, over tokens.
    """

    best = (-1, 0)

    def message(self, message):
        if self.logparser.feed(message) != "iteration":
            return
        last = self.logparser.last_iteration
        if last["num"] % 10 or not last["scores"]:
            return
        named = [score for tag, score in last["scores"].items() if tag != "O"]
        f1 = 2 * sum(score.match for score in named) / sum(score.model + score.ref for score in named)
        if f1 > self.best[0] or f1 == 0:
            self.best = (f1, last["num"])
        elif last["num"] == self.best[1] + 30:
            raise Stalled


def biased_tagger(model, biases):
    """CRFsuite's Viterbi, once for each bias: a bonus for entering an entity from O or from the start of the post."""
    import numpy as np

    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    tags, info = tagger.labels(), tagger.info()
    weights = defaultdict(lambda: np.zeros(len(tags)))
    for (name, tag), weight in info.state_features.items():
        weights[name][tags.index(tag)] = weight
    outside = np.array([tag == "O" for tag in tags])
    starts = np.outer(biases, ~outside)
    # [biases, from, to]
    moves = np.array([[info.transitions.get((a, b), 0) for b in tags] for a in tags]) + outside[:, None] * starts[:, None]

    def tag_post(rows):
        scores = [sum((weights[name] for name in row if name in weights), np.zeros(len(tags))) for row in rows]
        best, pointers = starts + scores[0], []
        for row in scores[1:]:
            paths = best[:, :, None] + moves
            pointers.append(paths.argmax(1))
            best = paths.max(1) + row
        path = [best.argmax(1)]
        for back in reversed(pointers):
            path.append(back[range(len(biases)), path[-1]])
        return [[tags[index] for index in column] for column in reversed(path)]

    return tag_post, tagger


def system(data, corpus, dev, test, model, biases):
    """Trains, with clusters and lists unless `data` is empty. `dev`, unless empty, says when to stop.

    Beside `dev` and `test` it writes their answers with each of `biases`, as FILE.0, FILE.1 and so on.
    """
    start = time.perf_counter()
    describe = with_resources(data) if data else features
    trainer = StoppingTrainer("lbfgs", {"c1": 0.05, "c2": 0.1, "max_iterations": 200 if dev else 100}, verbose=False)
    for group, path in enumerate(filter(None, (corpus, dev))):
        for post in read_posts(path):
            trainer.append(describe([cells[0] for cells in post]), [cells[-1] for cells in post], group)
    try:
        trainer.train(model, 1 if dev else -1)
    except Stalled:
        trainer.set("max_iterations", trainer.best[1])
        trainer.train(model, 1)
    seconds = time.perf_counter() - start
    biases = json.loads(biases)
    tag_post, tagger = biased_tagger(model, [0, *biases])
    for path in filter(None, (dev, test)):
        posts = list(read_posts(path))
        answers, differing = [""] * len(biases), 0
        for post in posts:
            words = [cells[0] for cells in post]
            rows = describe(words)
            unbiased, *columns = zip(*tag_post(rows))
            differing += list(unbiased) != tagger.tag(rows)
            for index, tags in enumerate(columns):
                answers[index] += "".join(f"{word}\t{tag}\n" for word, tag in zip(words, tags)) + "\n"
        # Weights are read back to six decimals, which may turn a near tie.
        assert differing <= len(posts) / 200, f"{differing} posts are not tagged as CRFsuite tags them"
        for index, text in enumerate(answers):
            Path(f"{path}.{index}").write_text(text, "utf8")
    return {"seconds": seconds, "iterations": trainer.logparser.last_iteration["num"]}


print(json.dumps({"attributes": attributes, "train": train, "tag": tag, "system": system}[sys.argv[1]](*sys.argv[2:])))
