"""Downloads the models that the tests use, and converts them: python prepare-models.py FOLDER

Needs torch, optimum-onnx[onnxruntime] and gguf. A model that is already in the folder is left alone.
"""

import json
import sys
from pathlib import Path

from huggingface_hub import snapshot_download


def to_onnx(name, task, folder):
    """Lays the model out as Transformers.js expects it, with 8-bit weights."""
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from optimum.exporters.onnx import main_export

    main_export(name, folder, task=task, library_name="transformers", do_validation=False)
    (folder / "onnx").mkdir(exist_ok=True)
    quantize_dynamic(folder / "model.onnx", folder / "onnx/model_quantized.onnx", weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
    (folder / "model.onnx").unlink()


def to_gguf(name, file):
    """Enough for a Llama-shaped model with a byte-level vocabulary."""
    import gguf
    from safetensors.torch import load_file

    source = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer, chat = (
        json.loads((source / f"{part}.json").read_text()) for part in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(file, "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    out.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, tensor in load_file(source / "model.safetensors").items():
        weights = tensor.float().numpy()
        if count := heads.get(key.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where Transformers rotates the two halves of a head.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        out.add_tensor(names.get_name(key, try_suffixes=(".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


models = Path(sys.argv[1])
models.mkdir(parents=True, exist_ok=True)
for folder, name, task in [
    ("meaning", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "feature-extraction"),
    ("entities", "dslim/bert-base-NER", "token-classification"),
]:
    if not (models / folder / "onnx/model_quantized.onnx").exists():
        to_onnx(name, task, models / folder)
if not (models / "chat.gguf").exists():
    to_gguf("HuggingFaceTB/SmolLM2-135M-Instruct", models / "chat.part")
    (models / "chat.part").rename(models / "chat.gguf")
