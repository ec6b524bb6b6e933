"""Prints the seconds that the transformers pipeline takes over some posts, for bench/transformer-speed.ts."""

import argparse
import json
import time
import warnings
from pathlib import Path

import torch
import transformers
from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

from onnx_export import export

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("posts", type=Path)
parser.add_argument("threads", type=int)
parser.add_argument("model")
parser.add_argument("--layers", type=int, help="layers to keep")
parser.add_argument("--export", type=Path, help="a folder in which to leave the model for transformers.js")
args = parser.parse_args()

warnings.simplefilter("ignore")
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()
torch.set_num_threads(args.threads)
posts = json.loads(args.posts.read_text(encoding="utf-8"))
tokenizer = AutoTokenizer.from_pretrained(args.model)
model = AutoModelForTokenClassification.from_pretrained(args.model, **({"num_hidden_layers": args.layers} if args.layers else {}))
tagger = pipeline("token-classification", model=model, tokenizer=tokenizer, aggregation_strategy="first", device="cpu")
tagger("Warming up in London.")


def seconds(texts, batch_size):
    start = time.perf_counter()
    tagger(texts, batch_size=batch_size)
    return time.perf_counter() - start


by_length = sorted(posts, key=lambda post: len(tokenizer(post).input_ids))
print(json.dumps({"one at a time": seconds(posts, 1), "sorted by length, in eights": seconds(by_length, 8)}))

if args.export and not (args.export / "onnx/model.onnx").exists():
    (args.export / "onnx").mkdir(parents=True, exist_ok=True)
    tokenizer.save_pretrained(args.export)
    model.config.save_pretrained(args.export)
    export(model, tokenizer, args.export / "onnx/model.onnx")
