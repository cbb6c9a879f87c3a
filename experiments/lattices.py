"""A model service for a set of recordings, whose searches can be kept between runs to refit or rescore."""

import hashlib
import pickle
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

from sets import Set

from dictate.speech import engines, service
from dictate.speech.lattice import weights
from dictate.speech.lattice.edits import EditLattice
from dictate.speech.setup import Setup


class KeptEngine:
    """Loads its engine only for a search that is not in `folder`. Empty it after changing the search."""

    def __init__(self, folder: Path, *arguments: object) -> None:
        self._folder, self._arguments, self._engine = folder, arguments, None

    def search(self, request: engines.Request) -> EditLattice:
        about = self._arguments[:3], request.expectation.context.source, request.how, bool(request.first_pass)
        path = self._folder / hashlib.sha256(request.chunk.audio.tobytes() + repr(about).encode()).hexdigest()
        if not path.exists():
            self._engine = self._engine or engines.load_engine(*self._arguments)
            self._folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(self._engine.search(request)))
        return pickle.loads(path.read_bytes())


@contextmanager
def service_for(
    clips: Set, kept: Path, variant: str = "full", passes: str = "two"
) -> Iterator[service.ModelService]:
    """Load the `passes` with the shipped weights. `recognise` then gives what `--model small` does."""
    setup = replace(Setup(clips.source, clips.target, mt=clips.mt), variant=variant)
    with (
        mock.patch.dict("os.environ", DICTATE_PASSES=passes),
        mock.patch.object(weights, "for_user", lambda _, model: weights.shipped(model)),
        mock.patch.object(service, "load_engine", lambda *arguments: KeptEngine(kept, *arguments)),
        closing(service.ModelService(setup, [])) as models,
    ):
        models.load(live=False)
        models.load_second_pass()
        yield models
