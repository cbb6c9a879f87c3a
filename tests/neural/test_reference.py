"""Our 8-bit runtime against log probabilities that `transformers` gave (see reference/make.py)."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from dictate.neural import store
from dictate.neural.network import Network
from dictate.neural.tokeniser import Tokeniser
from dictate.neural.tree import Tree

REFERENCE = Path(__file__).parent / "reference"


def reference(name):
    return json.loads((REFERENCE / f"{name}.json").read_text("utf-8"))


def assert_agreement(network, encoded, expected, mean, worst):
    """Compare the likeliest tokens' log probabilities, with the tree grown in one pass and step by step.

    The bounds are in nats, at up to twice what rounding weights and activations to 8 bits was seen to cost.
    """
    skipped = expected["prompt_length"] - 1
    steps = [step for path in expected["paths"] for step in path["steps"][skipped:]]
    for stepwise in (False, True):
        tree, nodes = Tree(network, encoded), []
        for path in expected["paths"]:
            nodes += tree.start(path["tokens"][:1]).path(path["tokens"][1:])[skipped:]
        for batch in [[node] for node in nodes] if stepwise else [nodes]:
            tree.evaluate(batch)
        errors = [
            abs(node.log_probs[int(token)] - log_prob)
            for node, step in zip(nodes, steps, strict=True)
            for token, log_prob in step.items()
        ]
        assert np.mean(errors) < mean and max(errors) < worst


def test_whisper_agrees_with_transformers():
    expected = reference("whisper")
    network = Network(store.fetch(expected["model"]))
    speech = np.load(REFERENCE / "whisper-spectrogram.npy").astype(np.float32)
    window = np.pad(speech, ((0, 0), (0, 3000 - speech.shape[1])), "edge")
    frames = np.arange(1500)
    encoded = network.hear(window, frames, frames, np.ones(1500, np.float32))
    assert_agreement(network, encoded, expected, mean=0.2, worst=0.8)


def test_t5_agrees_with_transformers():
    expected = reference("t5")
    model = store.fetch(expected["model"])
    assert Tokeniser(model).source(expected["text"]) == expected["source"]
    network = Network(model)
    assert_agreement(network, network.read(expected["source"]), expected, mean=0.35, worst=2.2)


@pytest.mark.parametrize("serialisation", ["zip", "pickle", "shards"])
def test_marian_as_pytorch_saved_it_agrees_with_transformers(serialisation, tmp_path, monkeypatch):
    monkeypatch.setenv("DICTATE_MODELS", str(tmp_path / "models"))
    folder = tmp_path / "marian"
    folder.mkdir()
    shutil.copy(REFERENCE / "marian-config.json", folder / "config.json")
    for file in REFERENCE.glob(f"marian-{serialisation}*.bin"):
        shutil.copy(file, folder / file.name.replace(f"marian-{serialisation}", "pytorch_model"))
    expected, network = reference("marian"), Network(store.fetch(str(folder)))
    assert_agreement(network, network.read(expected["source"]), expected, mean=0.025, worst=0.08)


def test_the_products_chosen_for_this_processor_give_the_exact_result(monkeypatch):
    model, source = store.fetch(reference("t5")["model"]), reference("t5")["source"]
    chosen = Network(model).read(source)
    monkeypatch.setattr("dictate.neural.network.products_saturate", lambda: True)
    exact = Network(model).read(source)
    np.testing.assert_allclose(chosen["cross_key0"], exact["cross_key0"], atol=1e-3)
