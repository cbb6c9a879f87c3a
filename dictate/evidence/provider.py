"""Where a job's evidence comes from: the MT or an imported n-best file, and the domain model."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from dictate.errors import InputError
from dictate.evidence.context import Context
from dictate.evidence.expectation import Expectation
from dictate.evidence.options import EvidenceOptions
from dictate.mt.moses import read_nbest
from dictate.mt.prefetching import NBestPrefetcher
from dictate.mt.translation import Translation
from dictate.mt.translator import Translator, load_translator
from dictate.neural.store import Notify
from lm.background import Background
from lm.model import LanguageModel


def read_domain(path: Path) -> Background:
    try:
        return Background(path)
    except ValueError as error:
        raise InputError(str(error)) from None


class EvidenceProvider:
    """Supplies each segment's `Expectation`, with MT lists of `size`. With 0, the source is not used."""

    def __init__(
        self, source_language: str, target_language: str, size: int, options: EvidenceOptions
    ) -> None:
        self.mt_gives_way = True  # or else `held` does not pause it
        self._options = options
        self._languages, self._size = (source_language, target_language), size
        self._imported: list[tuple[Translation, ...]] | None = None
        self._lists: NBestPrefetcher | None = None
        self._domain: LanguageModel | None = None
        self._ahead: list[str] = []
        self._latest: Expectation | None = None
        self._lock = threading.Lock()

    @property
    def translator(self) -> Translator | None:
        """The MT, if it is a model that can score and predict text. A server only gives lists."""
        system = self._lists.translator if self._lists else None
        return system if isinstance(system, Translator) else None

    @property
    def mt_name(self) -> str | None:
        """The MT as a signature names it."""
        return self._lists.translator.name.split()[0] if self._lists else None

    def import_lists(self, path: Path, count: int) -> None:
        self._imported = read_nbest(path, count)

    def load_domain(self, path: Path) -> None:
        self._domain = read_domain(path)

    def load_mt(self, name: str | None, notify: Notify | None) -> None:
        if self._size and self._imported is None and self._lists is None:
            self._lists = NBestPrefetcher(load_translator(name, *self._languages, notify), self._size, notify)
            self._lists.look_ahead(self._ahead)

    def look_ahead(self, sources: Sequence[str]) -> None:
        self._ahead = list(sources)
        if self._lists:
            self._lists.look_ahead(sources)

    def held(self) -> AbstractContextManager[None]:
        """Pause the MT, to leave the cores to the caller."""
        return self._lists.held() if self._lists and self.mt_gives_way else nullcontext()

    def translations(self, context: Context, *, wait: bool = False) -> tuple[Translation, ...]:
        if self._imported is not None and self._size:
            return self._imported[context.index] if context.index < len(self._imported) else ()
        return self._lists.get(context.source, wait=wait) if self._lists else ()

    def expectation(self, context: Context, *, wait: bool = False) -> Expectation:
        translations = self.translations(context, wait=wait)
        segment = replace(context, before="") if self._size else Context(context.index, "")
        with self._lock:
            if self._latest is None or (self._latest.context, self._latest.translations) != (
                segment,
                translations,
            ):
                reader = self.translator.reader if self.translator else None
                self._latest = Expectation(
                    segment, self._languages[1], translations, self._domain, reader, self._options
                )
            return self._latest.moved(context.before)

    def close(self) -> None:
        if self._lists:
            self._lists.close()
