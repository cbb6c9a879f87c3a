"""A converted model, loaded in ONNX Runtime."""

import functools
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from dictate.neural.store import Model

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]
EncoderOutput = dict[str, Floats]  # as the decoder's inputs
Interrupter = Any  # ONNX Runtime's RunOptions, whose `terminate` stops the work from another thread; or None
_side_by_side = ContextVar("side_by_side", default=1)


def cores() -> int:
    """Threads for one model. Past eight, the small matrices here gain nothing."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("DICTATE_THREADS") or min(available, 8))


@contextmanager
def side_by_side(count: int) -> Iterator[None]:
    """Give each model that is loaded meanwhile its share of the cores, since so many will run at once."""
    token = _side_by_side.set(count)
    try:
        yield
    finally:
        _side_by_side.reset(token)


@functools.cache
def _share_one_arena() -> None:
    """The models take turns, so they need not each keep working memory of their own."""
    onnxruntime.disable_telemetry_events()
    kind, memory = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    arena = onnxruntime.OrtArenaCfg({"max_power_of_two_extend_bytes": 64 << 20})
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", kind, 0, memory), arena)


@functools.cache
def products_saturate() -> bool:
    """Tell whether this processor's quick 8-bit products overflow, as they do on x86 without VNNI."""
    import onnx.parser

    graph = onnx.parser.parse_model("""
        <ir_version: 10, opset_import: ["": 20]>
        product (uint8[M, K] x, int8[K, N] weights) => (int32[M, N] y) { y = MatMulInteger(x, weights) }
    """)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options, ["CPUExecutionProvider"])
    x, weights = np.full((16, 64), 255, np.uint8), np.full((64, 16), 127, np.int8)
    (product,) = session.run(None, {"x": x, "weights": weights})
    return not np.array_equal(product, x.astype(np.int32) @ weights)


class Network:
    def __init__(self, model: Model) -> None:
        _share_one_arena()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = max(cores() // _side_by_side.get(), 1)
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # shapes differ at every call
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        options.add_session_config_entry("session.force_spinning_stop", "1")
        if products_saturate():
            options.add_session_config_entry("session.x64quantprecision", "1")  # exact, at half the speed
        self.config = model.config
        decoder: Path | bytes = model.folder / "decoder.onnx"
        if model.config["model_type"] != "whisper":
            from dictate.neural.attention import reporting_attention

            decoder = reporting_attention(model.folder / "decoder.onnx")
            weights_folder = "session.model_external_initializers_file_folder_path"
            options.add_session_config_entry(weights_folder, str(model.folder))
        self._encoder, self.decoder = (
            onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            for graph in (model.folder / "encoder.onnx", decoder)
        )
        self.tables = {path.stem: np.load(path, mmap_mode="r") for path in model.folder.glob("*.npy")}

    def read(self, tokens: Sequence[int]) -> EncoderOutput:
        """Encode a text."""
        positions = np.arange(len(tokens))
        feed: dict[str, Any] = {"x": self.embed(tokens)}
        if "encoder_bias" in self.tables:
            feed["bias"] = self._relative("encoder_bias", positions[:, None] - positions, both_ways=True)
        else:
            feed.update(positions=positions, bias=np.zeros(1, np.float32))
        return self._encode(feed, np.zeros(1, np.float32))

    def hear(
        self,
        spectrogram: Floats,
        frames: Integers,
        positions: Integers,
        counts: Floats,
        interrupter: Interrupter = None,
    ) -> EncoderOutput:
        """Encode these frames at these positions. Attention takes each as if there were `counts` of it."""
        weighting = np.log(counts, dtype=np.float32)
        feed = {"x": spectrogram, "frames": frames, "positions": positions, "bias": weighting}
        return self._encode(feed, weighting, interrupter)

    def _encode(
        self, feed: dict[str, Any], weighting: Floats, interrupter: Interrupter = None
    ) -> EncoderOutput:
        names = [output.name for output in self._encoder.get_outputs()]
        return dict(zip(names, self._encoder.run(names, feed, interrupter), strict=True), weighting=weighting)

    def embed(self, tokens: Sequence[int], positions: Sequence[int] | None = None) -> Floats:
        x: Floats = np.asarray(self.tables["embeddings"][list(tokens)], np.float32)
        if positions is not None and "positions" in self.tables:
            x += self.tables["positions"].take(positions, axis=0, mode="clip")
        return x

    def decoder_bias(self, visible: NDArray[np.bool_], distances: NDArray[np.int64]) -> Floats:
        mask = np.where(visible, np.float32(0), np.float32(-1e9))
        if "decoder_bias" not in self.tables:
            return mask
        return mask + self._relative("decoder_bias", distances, both_ways=False)

    def _relative(self, name: str, back: NDArray[np.int64], *, both_ways: bool) -> Floats:
        """T5's position bias: exact for near tokens, in logarithmic buckets for far ones."""
        table = self.tables[name]
        buckets = len(table) // 2 if both_ways else len(table)
        exact, limit = buckets // 2, self.config.get("relative_attention_max_distance", 128)
        distance = np.abs(back)
        far = exact + np.log(np.maximum(distance, 1) / exact) / np.log(limit / exact) * (buckets - exact)
        bucket = np.where(distance < exact, distance, np.minimum((far + 1e-6).astype(np.int64), buckets - 1))
        return np.asarray(table.T.take(bucket + buckets * (both_ways & (back < 0)), axis=1), np.float32)
