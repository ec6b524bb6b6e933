"""The transformers pipeline's entities, for bench/transformers.ts.

Usage: transformers_pipeline.py POSTS.json FOLDER. Small random classifiers are saved under FOLDER.
"""

import json
import sys
import warnings

import torch
import transformers
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer, pipeline

from onnx_export import export

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
SIZES = dict(hidden_size=64, num_hidden_layers=2, num_attention_heads=4, intermediate_size=128)
RANDOM = {
    "distilbert": ("distilbert/distilbert-base-uncased", dict(dim=64, n_layers=2, n_heads=4, hidden_dim=128)),
    "roberta": ("FacebookAI/roberta-base", dict(SIZES, max_position_embeddings=514)),
    "xlm-roberta": ("FacebookAI/xlm-roberta-large", dict(SIZES, max_position_embeddings=514)),
    # mixtag cannot compile this one, so it goes through ONNX.
    "electra": ("google-bert/bert-base-cased", SIZES),
}


def save_random(family, folder):
    source, sizes = RANDOM[family]
    tokenizer = AutoTokenizer.from_pretrained(source)
    torch.manual_seed(0)
    config = AutoConfig.for_model(
        family, vocab_size=len(tokenizer), id2label=dict(enumerate(TAGS)), initializer_range=0.1, **sizes
    )
    model = AutoModelForTokenClassification.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    if family == "electra":
        export(model, tokenizer, f"{folder}/model.onnx")
    return folder


def answers(name, posts):
    tagger = pipeline("token-classification", model=name, aggregation_strategy="first")

    def entities(text):
        def index(characters):
            return len(text[:characters].encode("utf-16-le")) // 2

        return [
            dict(start=index(one["start"]), end=index(one["end"]), label=one["entity_group"], score=float(one["score"]))
            for one in tagger(text)
        ]

    return [entities(text) for text in posts]


warnings.simplefilter("ignore")
transformers.logging.set_verbosity_error()
torch.set_num_threads(1)
posts = json.load(open(sys.argv[1], encoding="utf-8"))
models = {"hf:dslim/bert-base-NER": "dslim/bert-base-NER"}
models |= {folder: folder for folder in (save_random(family, f"{sys.argv[2]}/{family}") for family in RANDOM)}
json.dump({source: answers(name, posts) for source, name in models.items()}, sys.stdout)
