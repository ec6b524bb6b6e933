"""Exports a BERT-like token classifier to ONNX."""

import torch

INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


def export(model, tokenizer, path):
    # The example is padded, so that the graph keeps its mask.
    inputs = dict(tokenizer(["a post", "a rather longer post"], padding=True, return_tensors="pt"))
    axes = {name: {0: "batch", 1: "pieces"} for name in [*INPUTS, "logits"]}
    torch.onnx.export(
        model, (), str(path), kwargs=inputs, input_names=INPUTS, output_names=["logits"], dynamic_axes=axes, dynamo=False
    )
