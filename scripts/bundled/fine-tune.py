"""Fine-tunes XLM-R large with low-rank adapters, and has it read the unlabelled posts. See docs/model-card.md.

    fine-tune.py train FOLDER    train.jsonl, corpora.jsonl, dev.jsonl  ->  adapters.safetensors, dev.f32
    fine-tune.py label FOLDER    unlabelled.txt                         ->  targets.u8
    fine-tune.py vectors FOLDER  words.txt                              ->  vectors.i8

export.ts writes the inputs. Pieces are cut as in src/models/neural/transformer/words.ts.
"""

import argparse
import json
import random
import re
from functools import cache
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("job", choices=["train", "label", "vectors"])
parser.add_argument("folder", type=Path)
parser.add_argument("--base", default="FacebookAI/xlm-roberta-large", help="a hub id or a folder")
parser.add_argument("--depth", type=int, default=20, help="layers to keep")
parser.add_argument("--rank", type=int, default=24)
parser.add_argument("--rate", type=float, default=5e-4)
parser.add_argument("--batch", type=int, default=3072, help="pieces in an update")
parser.add_argument("--corpus-posts", type=int, default=3000, help="posts of each outside corpus in an early pass")
parser.add_argument("--seed", type=int, default=1)
args = parser.parse_args()

OPEN, PAD, CLOSE, UNKNOWN = 0, 1, 2, 3
TAGS, HEADS, MOST_PIECES, LONGEST = 11, 16, 8, 510
LINE_BREAK, TOUCHING, SPACE = "\x1d\x1e\x1f"
WORD = re.compile("[\x1d-\x1f][^\x1d-\x1f]*")
MATRICES = [f"attention.self.{part}" for part in ("query", "key", "value")]
MATRICES += ["attention.output.dense", "intermediate.dense", "output.dense"]
VECTOR_SIZE = 96

device = "cuda" if torch.cuda.is_available() else "cpu"
precision = torch.bfloat16 if device == "cuda" else torch.float32
base = Path(args.base if Path(args.base).is_dir() else snapshot_download(args.base, allow_patterns=["*.json", "*.safetensors"]))
tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
weights = {
    name.removeprefix("roberta."): value.to(device, precision if re.search(r"(dense|self\.\w+)\.\w+$", name) else torch.float32)
    for name, value in load_file(base / "model.safetensors").items()
}


def lines(name: str) -> list[str]:
    return (args.folder / name).read_bytes().decode().split("\n")[:-1]


@cache
def pieces_of(word: str) -> list[int]:
    encoding = tokenizer.encode(word[1:], add_special_tokens=False)
    skip = int(word[0] == TOUCHING and len(encoding.ids) > 1 and encoding.tokens[0] == "▁")
    return encoding.ids[skip : skip + MOST_PIECES] or [UNKNOWN]


def encode(post: str) -> tuple[list[int], list[int]]:
    """A post's ids, and where each word's first piece is. Words past the longest sequence share its last piece."""
    ids, firsts = [OPEN], []
    for word in WORD.findall(post):
        if word[0] == LINE_BREAK:
            ids.append(CLOSE)
        firsts.append(min(len(ids), LONGEST))
        ids += pieces_of(word)
    return ids[: LONGEST + 1] + [CLOSE], firsts


def batches(posts: list, pieces: int, jitter: float = 0) -> list[list[int]]:
    """Indices of posts of like length."""
    groups = [[]]
    for index in sorted(range(len(posts)), key=lambda at: len(posts[at][0]) * (1 + jitter * random.random())):
        if groups[-1] and (len(groups[-1]) + 1) * len(posts[index][0]) > pieces:
            groups.append([])
        groups[-1].append(index)
    return groups


def states_of(posts: list, adapters: dict, dropout: float = 0, depth: int = args.depth) -> torch.Tensor:
    """[all the posts' words x width]: the output of layer `depth` at each word's first piece."""
    length = -(-max(len(ids) for ids, *_ in posts) // 8) * 8
    padded = np.full((len(posts), length), PAD)
    for row, (ids, *_) in enumerate(posts):
        padded[row, : len(ids)] = ids
    ids = torch.from_numpy(padded).to(device)
    firsts = np.concatenate([np.array(post[1], dtype=np.int64) + row * length for row, post in enumerate(posts)])
    mask = torch.zeros(ids.shape, device=device, dtype=precision).masked_fill(ids == PAD, -1e4)[:, None, None]

    def linear(x: torch.Tensor, name: str) -> torch.Tensor:
        y = F.linear(x, weights[f"{name}.weight"], weights[f"{name}.bias"])
        if f"{name}.down" not in adapters:
            return y
        return torch.addmm(y, F.linear(x, adapters[f"{name}.down"].to(precision)), adapters[f"{name}.up"].to(precision).T)

    def normalise(x: torch.Tensor, name: str) -> torch.Tensor:
        return F.layer_norm(x, x.shape[-1:], weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"])

    def close(x: torch.Tensor, skip: torch.Tensor, name: str) -> torch.Tensor:
        return normalise(F.dropout(linear(x, f"{name}.dense"), dropout) + skip, name)

    table = lambda name: weights[f"embeddings.{name}_embeddings.weight"]
    x = table("word")[ids] + table("position")[2 : length + 2] + table("token_type")[0]
    x = F.dropout(normalise(x, "embeddings"), dropout).flatten(0, 1)
    for layer in range(depth):
        name, low = f"encoder.layer.{layer}", x.to(precision)
        parts = [linear(low, f"{name}.{part}").view(*ids.shape, HEADS, -1).transpose(1, 2) for part in MATRICES[:3]]
        attended = F.scaled_dot_product_attention(*parts, attn_mask=mask).transpose(1, 2).reshape(x.shape)
        x = close(attended, x, f"{name}.attention.output")
        x = close(F.gelu(linear(x.to(precision), f"{name}.intermediate.dense")), x, f"{name}.output")
    return x[torch.from_numpy(firsts).to(device)]


@torch.no_grad()
def read(posts: list, adapters: dict, finish, depth: int = args.depth) -> np.ndarray:
    """[all the posts' words x ...] of `finish` on their states, in the posts' order."""
    starts = np.cumsum([0] + [len(post[1]) for post in posts])
    groups = batches(posts, 16 * args.batch)
    values = np.concatenate([finish(states_of([posts[at] for at in group], adapters, 0, depth)).cpu().numpy() for group in groups])
    ordered = np.empty_like(values)
    ordered[np.concatenate([np.arange(starts[at], starts[at + 1]) for group in groups for at in group])] = values
    return ordered


def spans_of(tags: list[int]) -> set[tuple[int, int, int]]:
    spans = []
    for at, tag in enumerate(tags):
        if tag and tag % 2 == 0 and spans and spans[-1][1:] == (at, tag - 1):
            spans[-1] = (spans[-1][0], at + 1, tag - 1)
        elif tag % 2:
            spans.append((at, at + 1, tag))
    return set(spans)


def train() -> None:
    random.seed(args.seed)
    torch.manual_seed(args.seed)
    sets: dict[str | int, list] = {}
    for name in ("train", "corpora", "dev"):
        for record in map(json.loads, lines(f"{name}.jsonl")):
            key = record.get("pass", record.get("corpus", name))
            sets.setdefault(key, []).append((*encode(record["words"]), record["tags"]))
    dev = sets.pop("dev")
    corpora = {name: sets.pop(name) for name in list(sets) if isinstance(name, str)}

    adapters = {}
    for name in (f"encoder.layer.{layer}.{matrix}" for layer in range(args.depth) for matrix in MATRICES):
        outputs, inputs = weights[f"{name}.weight"].shape
        adapters[f"{name}.down"] = (torch.randn(args.rank, inputs, device=device) / inputs**0.5).requires_grad_()
        adapters[f"{name}.up"] = torch.zeros(outputs, args.rank, device=device, requires_grad=True)
    sizes = {"own": TAGS} | {name: 2 + max(max(post[2], default=0) for post in posts) for name, posts in corpora.items()}
    heads = torch.nn.ModuleDict({name: torch.nn.Linear(outputs, size) for name, size in sizes.items()}).to(device)
    parameters = [*adapters.values(), *heads.parameters()]
    optimiser = torch.optim.AdamW(parameters, args.rate, betas=(0.9, 0.98), weight_decay=0.01, fused=device == "cuda")

    # Outside corpora follow other guidelines, so each has a head of its own, and the last pass reads none of them.
    passes = []
    for index, own in sets.items():
        others = corpora if index < len(sets) - 1 else {}
        parts = {"own": own} | {name: random.sample(posts, min(len(posts), args.corpus_posts)) for name, posts in others.items()}
        steps = [(name, [posts[at] for at in group]) for name, posts in parts.items() for group in batches(posts, args.batch, 0.3)]
        passes.append(random.sample(steps, len(steps)))
    total = sum(map(len, passes))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / (0.06 * total), (total - step) / (0.94 * total)))

    gold = spans_of([tag for post in dev for tag in post[2]])
    for index, steps in enumerate(passes):
        for name, posts in steps:
            targets = torch.tensor([tag for post in posts for tag in post[2]], dtype=torch.long, device=device)
            F.cross_entropy(heads[name](F.dropout(states_of(posts, adapters, 0.1), 0.1)), targets).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        logits = read(dev, adapters, heads["own"])
        found = spans_of(logits.argmax(1).tolist())
        print(f"pass {index + 1}: development F1 {200 * len(found & gold) / (len(found) + len(gold)):.2f}", flush=True)
    head = {"head.weights": heads["own"].weight, "head.bias": heads["own"].bias}
    save_file({name: value.detach().cpu() for name, value in (adapters | head).items()}, args.folder / "adapters.safetensors")
    logits.tofile(args.folder / "dev.f32")


def merged_head():
    """Merges the adapters into `weights`, and gives the function from states to tag probabilities."""
    tuned = load_file(args.folder / "adapters.safetensors", device=device)
    for name in (key.removesuffix(".up") for key in tuned if key.endswith(".up")):
        weights[f"{name}.weight"] = (weights[f"{name}.weight"] + tuned[f"{name}.up"] @ tuned[f"{name}.down"]).to(precision)
    return lambda states: F.linear(states, tuned["head.weights"], tuned["head.bias"]).softmax(1)


def label() -> None:
    """[tokens x tags] probabilities, in 255ths."""
    head = merged_head()
    posts = [encode(post) for post in lines("unlabelled.txt")]
    read(posts, {}, lambda states: (255 * head(states)).round().byte()).tofile(args.folder / "targets.u8")


def vectors() -> None:
    """[words x VECTOR_SIZE] principal components of what the teacher makes of each word out of any context."""
    head = merged_head()
    words = lines("words.txt")

    def reading(frame: str, recase, place: int, finish, depth: int = args.depth) -> torch.Tensor:
        posts = [encode(frame.replace(" ", SPACE).replace("_", recase(word))) for word in words]
        return torch.from_numpy(read([(ids, [firsts[place]]) for ids, firsts in posts], {}, finish, depth)).to(device)

    def with_types(states: torch.Tensor) -> torch.Tensor:
        return torch.cat([states, (head(states) + 1e-3).log().repeat(1, 12)], 1).half()

    parts = [
        reading(" _", str.capitalize, 0, with_types),
        reading(" lol _ tho", str.lower, 1, with_types),
        reading(" _", str.lower, 0, torch.Tensor.half, 8),
    ]
    values = torch.cat(parts, 1).float()
    values = (values - values.mean(0)) / (values.std(0) + 1e-3)
    variances, axes = torch.linalg.eigh(values.T @ values / len(values))
    # Halfway to whitening, so that the first few components do not drown the rest.
    reduced = values @ (axes[:, -VECTOR_SIZE:] / variances[-VECTOR_SIZE:] ** 0.25)
    (4 * reduced / reduced.std()).round().clamp(-127, 127).char().cpu().numpy().tofile(args.folder / "vectors.i8")


{"train": train, "label": label, "vectors": vectors}[args.job]()
