"""Writes the RoBERTa inside spaCy's en_core_web_trf as a folder that `--encoder` accepts.

Usage: python scripts/export-spacy-encoder.py PIPELINE_DIR OUT_DIR
Needs torch, safetensors, srsly and huggingface_hub. PIPELINE_DIR holds transformer/model.

Its weights are RoBERTa-base's after tuning on OntoNotes, so the configuration and tokenizer are RoBERTa-base's.
"""

import io
import sys
from pathlib import Path

import srsly
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import save_file

RENAMES = {
    "curated_encoder.": "",
    "inner.layer_norm": "LayerNorm",
    "inner.": "",
    "layers.": "encoder.layer.",
    "mha.output": "attention.output.dense",
    "attn_output_layernorm": "attention.output.LayerNorm",
    "ffn.intermediate": "intermediate.dense",
    "ffn.output": "output.dense",
    "ffn_output_layernorm": "output.LayerNorm",
}


def main(pipeline: Path, out: Path) -> None:
    model = srsly.msgpack_loads((pipeline / "transformer" / "model").read_bytes())
    (shim,) = (shim for shims in model["shims"] for shim in shims)
    state = torch.load(io.BytesIO(srsly.msgpack_loads(shim)["state"]), map_location="cpu")
    tensors: dict[str, torch.Tensor] = {}
    for name, tensor in state.items():
        for old, new in RENAMES.items():
            name = name.replace(old, new)
        if "mha.input" in name:
            for part, third in zip(("query", "key", "value"), tensor.chunk(3)):
                tensors[name.replace("mha.input", f"attention.self.{part}")] = third.clone()
        else:
            tensors[name] = tensor
    out.mkdir(parents=True, exist_ok=True)
    save_file(tensors, out / "model.safetensors")
    for file in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        (out / file).write_bytes(Path(hf_hub_download("FacebookAI/roberta-base", file)).read_bytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
