"""Writing a translation model in CTranslate2's format."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs

from dictate.neural.architectures import Attention, Config, Linear, Norm, Stack, Transformer

_ACTIVATIONS = {
    "relu": specs.Activation.RELU,
    "gelu": specs.Activation.GELU,
    "gelu_tanh": specs.Activation.GELUTanh,
    "swish": specs.Activation.SWISH,
}


def write(model: Transformer, config: Config, folder: Path) -> None:
    """Its vocabulary is the token numbers as strings, so that one tokeniser serves both runtimes."""
    spec = specs.TransformerSpec.from_config(
        (len(model.encoder.layers), len(model.decoder.layers)),
        model.heads,
        pre_norm=model.encoder.final_norm is not None,
        activation=_ACTIVATIONS[model.activation],
        ffn_glu=model.encoder.layers[0].gate is not None,
        relative_attention_bias=model.encoder.relative_bias is not None,
        rms_norm=model.encoder.layers[0].norm.bias is None,
    )
    embeddings = Linear.of(model.embeddings)
    for target in (spec.encoder.embeddings[0], spec.decoder.embeddings):
        set_linear(target, embeddings)
    set_linear(spec.decoder.projection, model.projection)
    for target, stack in ((spec.encoder, model.encoder), (spec.decoder, model.decoder)):
        target.scale_embeddings = False
        set_stack(target, stack, model.query_scale, config.get("relative_attention_max_distance", 128))
    vocabulary = [str(token) for token in range(len(model.embeddings))]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = str(config["decoder_start_token_id"])
    spec.config.eos_token = str(config["eos_token_id"])
    spec.config.unk_token = str(config["pad_token_id"])
    spec.validate()
    spec.optimize()
    folder.mkdir()
    spec.save(str(folder))


def set_stack(spec: Any, stack: Stack, query_scale: float, max_distance: int) -> None:
    if stack.final_norm:
        _set_norm(spec.layer_norm, stack.final_norm)
    if stack.positions is not None:
        spec.position_encodings.encodings = stack.positions
    for target, layer in zip(spec.layer, stack.layers, strict=True):
        own = layer.attention
        _set_attention(
            target.self_attention, own, query_scale, [Linear.joined(own.query, own.key, own.value)]
        )
        if stack.relative_bias is not None:
            target.self_attention.relative_attention_bias = stack.relative_bias
            target.self_attention.relative_attention_max_distance = np.int32(max_distance)
        if cross := layer.cross:
            _set_attention(
                target.attention, cross, query_scale, [cross.query, Linear.joined(cross.key, cross.value)]
            )
        _set_norm(target.ffn.layer_norm, layer.norm)
        set_linear(target.ffn.linear_0, layer.up)
        set_linear(target.ffn.linear_1, layer.down)
        if layer.gate:
            set_linear(target.ffn.linear_0_noact, layer.gate)


def _set_attention(spec: Any, block: Attention, query_scale: float, inputs: list[Linear]) -> None:
    spec.queries_scale = query_scale
    _set_norm(spec.layer_norm, block.norm)
    for target, linear in zip(spec.linear, [*inputs, block.out], strict=True):
        set_linear(target, linear)


def set_linear(spec: Any, linear: Linear) -> None:
    spec.weight, spec.weight_scale = linear.weight, 1 / linear.scale
    if linear.bias is not None:
        spec.bias = linear.bias


def _set_norm(spec: Any, norm: Norm) -> None:
    spec.gamma = norm.gain
    if norm.bias is not None:
        spec.beta = norm.bias
