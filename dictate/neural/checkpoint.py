"""Reading a Hugging Face checkpoint's tensors without PyTorch."""

import pickle
import struct
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]
_STORAGES = {
    "FloatStorage": np.float32,
    "HalfStorage": np.float16,
    "BFloat16Storage": ml_dtypes.bfloat16,
    "LongStorage": np.int64,
}


class Checkpoint:
    """Tensors by name. Safetensors are read one at a time, so a model need not fit in memory as floats."""

    def __init__(self, folder: Path) -> None:
        self._readers: dict[str, Callable[[], NDArray[Any]]] = {}
        for path in sorted(folder.glob("model*.safetensors")):
            names = safe_open(path, "np").keys()
            self._readers.update({name: partial(_read_safetensor, path, name) for name in names})
        if not self._readers:  # most OPUS-MT models are published only in this form
            self._readers = _read_pickled(folder / "pytorch_model.bin")

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._readers[name](), np.float32)

    def get(self, name: str) -> Floats | None:
        return self[name] if name in self._readers else None


def _read_safetensor(path: Path, name: str) -> Any:
    return safe_open(path, "np").get_tensor(name)


class _TensorsOnly(pickle.Unpickler):
    """A checkpoint is a stranger's pickle: it may name tensors and nothing that runs code."""

    def __init__(self, file: IO[bytes], storages: dict[str, NDArray[Any]]) -> None:
        super().__init__(file)
        self._storages = storages

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda storage, offset, shape, strides, *_: partial(_view, storage, offset, shape, strides)
        if module == "torch" and name in _STORAGES:
            return np.dtype(_STORAGES[name])
        raise pickle.UnpicklingError(f"it holds {module}.{name}, which is not a tensor")

    def persistent_load(self, pid: Any) -> NDArray[Any]:
        _, dtype, key, _, size = pid[:5]
        return self._storages.setdefault(key, np.empty(size, dtype))


def _view(storage: NDArray[Any], offset: int, shape: tuple[int, ...], strides: tuple[int, ...]) -> Any:
    size = storage.itemsize
    return np.ndarray(
        shape, storage.dtype, storage.view(np.uint8), offset * size, [s * size for s in strides]
    )


def _read_pickled(path: Path) -> dict[str, Callable[[], NDArray[Any]]]:
    storages: dict[str, NDArray[Any]] = {}
    with path.open("rb") as file:
        if file.peek(2).startswith(b"PK"):  # PyTorch 1.6 and later
            archive = zipfile.ZipFile(file)
            root = archive.namelist()[0].split("/")[0]
            tensors = _TensorsOnly(archive.open(f"{root}/data.pkl"), storages).load()
            for key, storage in storages.items():
                storage[:] = np.frombuffer(archive.read(f"{root}/data/{key}"), storage.dtype)
        else:  # five pickles in a row, then each storage behind its length
            _magic, _protocol, _system, tensors, keys = (
                _TensorsOnly(file, storages).load() for _ in range(5)
            )
            for key in keys:
                (size,) = struct.unpack("<q", file.read(8))
                storages[key][:] = np.frombuffer(
                    file.read(size * storages[key].itemsize), storages[key].dtype
                )
    return dict(tensors)
