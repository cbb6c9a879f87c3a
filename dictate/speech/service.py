"""The models behind one job, as the workbench, the commands and the experiments use them."""

import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from dictate.audio.endpointing import Chunk, split_into_chunks
from dictate.audio.samples import Samples
from dictate.documents.alignment import Shares, Span
from dictate.errors import DictateError, InputError, ModelError
from dictate.evidence import proofreading
from dictate.evidence.completion import Completer
from dictate.evidence.context import Context
from dictate.evidence.provider import EvidenceProvider
from dictate.language import profile
from dictate.language.lexicon import load_lexicon
from dictate.mt import forced_reading
from dictate.mt.translation import Translation
from dictate.neural.store import Notify
from dictate.resources.findings import Finding
from dictate.speech import passage, passes, pipeline
from dictate.speech.engines import Engine, load_engine
from dictate.speech.following.locator import Locator
from dictate.speech.following.takes import Bookmark, Located
from dictate.speech.lattice import alternatives, revision, weights
from dictate.speech.listener import Listener
from dictate.speech.passes import model_name
from dictate.speech.pipeline import Pass, SearchedPassage
from dictate.speech.protocol import Burst, StreamEvent
from dictate.speech.recogniser import Recogniser, pooled_model
from dictate.speech.rehearing import Rehearer, SpeechPriority
from dictate.speech.results import Alternative, Recognition
from dictate.speech.setup import Setup
from dictate.speech.variants import Variant, find_variant
from dictate.speech.vosk import model as vosk
from dictate.speech.whisper import model as whisper
from dictate.textfile import read_text


class ModelService:
    """Implements `protocol.Models`, which documents the calls. Any thread may make them.

    `sources` are the plain source segments, in order.
    Downloads and notices go to `notify`, or else to standard error. A `variant` replaces the setup's.
    In `batch` nobody waits for any one utterance, so the MT works on during recognition.
    """

    def __init__(
        self,
        setup: Setup,
        sources: Sequence[str],
        notify: Notify | None = None,
        variant: Variant | None = None,
        *,
        batch: bool = False,
    ) -> None:
        self.setup, self._sources, self._notify = setup, sources, notify
        self.unaided: str | None = None  # why there is no MT, once that is known
        self._language = profile.load(setup.target_language).code
        variant = variant or find_variant(setup.variant)
        if variant.domain and not setup.domain:
            raise InputError(f"The variant '{setup.variant}' needs a domain text. Give it with --domain.")
        self.supply = EvidenceProvider(
            profile.load(setup.source_language).code, self._language, variant.list_size, variant.options
        )
        self.supply.mt_gives_way = not batch
        if setup.nbest:
            self.supply.import_lists(Path(setup.nbest).expanduser(), len(sources))
        self.passes = passes.choose(setup.engine, setup.model)
        self.model_name = model_name(setup.engine, self.passes.first)
        self.recogniser = Recogniser(variant, weights.for_user(self._language, self.model_name))
        self._engines: dict[str, Engine] = {}
        self._joiner: Rehearer | None = None
        self._settler: Rehearer | None = None
        self._loading_second = threading.Lock()
        self._priority = SpeechPriority()
        self._failure: DictateError | None = None
        self._loaded = threading.Event()
        self._locator = Locator(self.supply, (profile.load(setup.source_language).code, self._language))
        self._completer: tuple[str, Completer] | None = None

    def load(self, *, speech: bool = True, live: bool = True) -> None:
        """Blocks while models download and load. Missing MT is no error, but sets `unaided`."""
        self._failure = None
        try:
            self._load_evidence()
            if speech:
                self._load_engines(live=live)
        except DictateError as error:
            self._failure = error
            raise
        finally:
            self._loaded.set()

    def _load_evidence(self) -> None:
        setup, variant = self.setup, self.recogniser.variant
        if setup.lm:
            self.supply.load_domain(Path(setup.lm).expanduser())
        try:
            self.supply.load_mt(setup.mt, self._notify)
        except ModelError as error:
            self.unaided = str(error)
            (self._notify or (lambda text: print(text, file=sys.stderr)))(f"Unaided, with no MT. {error}")
        load_lexicon(self._language)
        if variant.pooled:
            contexts = [Context(index, source) for index, source in enumerate(self._sources)]
            lists = (self.translations(context, wait=True) for context in contexts)
            domain = read_text(Path(setup.domain).expanduser()).splitlines() if setup.domain else []
            self.recogniser = replace(
                self.recogniser, pooled=pooled_model(variant, lists, domain, self._language)
            )

    def _load_engines(self, *, live: bool) -> None:
        setup, engines = self.setup, self._engines
        with self.supply.held():
            if "final" not in engines:
                engines["final"] = load_engine(setup.engine, self.passes.first, self._language, self._notify)
        if not live or "live" in engines:
            return
        if setup.engine != "whisper" or self.model_name == whisper.LIVE:
            engines["live"] = engines["final"]
            return
        name, model = ("vosk", None) if vosk.find_model(self._language) else ("whisper", whisper.LIVE)
        try:
            engines["live"] = load_engine(name, model, self._language, self._notify)
        except DictateError:  # offline with a model folder: slower live words are better than none
            engines["live"] = engines["final"]

    @property
    def engine(self) -> Engine:
        """Waits for `load`."""
        self._loaded.wait()
        if "final" not in self._engines:
            raise self._failure or ModelError("The speech model is not loaded. Open the document again.")
        return self._engines["final"]

    def described(self) -> dict[str, str | None]:
        setup = self.setup
        model = self.model_name if setup.engine == "whisper" else setup.model
        return {
            "languages": f"{setup.source_language}-{setup.target_language}",
            "engine": f"{setup.engine} {model or ''}".strip() if self._engines else None,
            "second": self.passes.second if self._engines else None,
            "mt": self.supply.mt_name or (setup.nbest and Path(setup.nbest).name),
            "lm": setup.lm and Path(setup.lm).name,
            "variant": setup.variant,
            "weights": "shipped" if self.recogniser.weights == weights.shipped(self.model_name) else "tuned",
        }

    def look_ahead(self, upcoming: Sequence[Context]) -> None:
        self.supply.look_ahead([context.source for context in upcoming])

    def translations(self, context: Context, *, wait: bool = False) -> tuple[Translation, ...]:
        """The MT list, best first. Empty while it is not ready, unless `wait`."""
        return self.supply.translations(context, wait=wait)

    def open_stream(
        self, context: Callable[[], Context], on_event: Callable[[StreamEvent], None]
    ) -> Listener:
        def report(event: StreamEvent) -> None:
            self._priority.notice(event)
            on_event(event)

        return Listener(self, context, report)

    def live(self, chunk: Chunk, context: Context, draft: str, options: Any) -> str:
        engine = self._engines.get("live") or self.engine
        expectation = self.supply.expectation(context)
        with self.supply.held():
            return self.recogniser.live(engine, chunk, expectation, draft, options)

    def hear(self, chunk: Chunk, context: Context, draft: str = "", options: Any = None) -> Recognition:
        engine, recogniser = self.engine, self.recogniser
        expectation = self.supply.expectation(context, wait=True)
        alone = [replace(chunk, start=0)]
        pauses = passage.pauses(alone, recogniser.variant.options)
        with self.supply.held():
            said = recogniser.rescore(
                recogniser.search(engine, chunk, expectation, draft, options), expectation
            )
            meant = pipeline.meant([said], pauses, Recognition(), recogniser, expectation, options)
        return replace(meant, speech=passage.speech_in(alone))

    def recognise(self, audio: Samples, context: Context) -> Recognition:
        searched = self.search(audio, context, settled=False)
        with self.supply.held():
            return pipeline.rescore(searched, self.recogniser, self.supply.expectation(context))

    def transcribe(self, audio: Samples, context: Context) -> Recognition:
        """Recognise a whole recording with every pass, to give its settled text."""
        searched = self.search(audio, context, settled=True)
        with self.supply.held():
            return pipeline.rescore(searched, self.last_pass.recogniser, self.supply.expectation(context))

    def search(self, audio: Samples, context: Context, *, settled: bool) -> SearchedPassage:
        """Do the costly half of `transcribe`, or if not `settled` of `recognise`."""
        first = Pass(self.engine, self.recogniser)
        second = self.last_pass if settled and self.load_second_pass() else None
        chunks = split_into_chunks(audio, self.recogniser.variant.options)
        expectation = self.supply.expectation(context, wait=True)
        with self.supply.held():
            return pipeline.search(chunks, expectation, first, second)

    @property
    def last_pass(self) -> Pass:
        return self._settler.model if self._settler else Pass(self.engine, self.recogniser)

    def join(self, bursts: Sequence[Burst], context: Context) -> Recognition:
        if self._joiner is None or self._joiner.model.recogniser is not self.recogniser:
            self._joiner = Rehearer(Pass(self.engine, self.recogniser), joins_only=True)
        expectation = self.supply.expectation(context, wait=True)
        with self.supply.held():
            return self._joiner.hear(bursts, expectation)

    def load_second_pass(self) -> bool:
        with self._loading_second:
            if (name := self.passes.second) and not self._settler:
                engine = load_engine("whisper", name, self._language, self._notify)
                recogniser = replace(self.recogniser, weights=weights.for_user(self._language, name))
                self._settler = Rehearer(Pass(engine, recogniser), joins_only=False)
        return self._settler is not None

    def settle(self, bursts: Sequence[Burst], context: Context) -> Recognition | None:
        if self._settler is None:
            return self.join(bursts, context)
        expectation = self.supply.expectation(context, wait=True)
        with self.supply.held():
            return self._priority.in_silence(partial(self._settler.hear, bursts, expectation))

    def locate(
        self, segments: Sequence[Context], phrases: Sequence[Sequence[str]], bookmark: Bookmark
    ) -> Located:
        return self._locator.locate(segments, phrases, bookmark)

    def alternatives(
        self, context: Context, words: Sequence[str], at: int | None, heard: Sequence[Alternative]
    ) -> list[Alternative]:
        return alternatives.alternatives(self.supply.expectation(context), words, at, heard)

    def revise(
        self, context: Context, words: Sequence[str], certain: int, heard: Sequence[Alternative]
    ) -> list[Alternative]:
        with self.supply.held():
            return revision.revise(self.supply.expectation(context), words, certain, heard)

    def proofread(self, source: str, target: str) -> list[Finding] | None:
        translator, languages = self.supply.translator, (self.setup.source_language, self._language)
        return proofreading.proofread(translator, source, target, languages) if translator else None

    def align(self, source: str, target: str, ours: Sequence[Span], theirs: Sequence[Span]) -> Shares | None:
        translator = self.supply.translator
        with self.supply.held():
            return forced_reading.align(translator, source, target, ours, theirs) if translator else None

    def complete(self, context: Context, count: int = 1) -> list[str]:
        return self._completer_for(context).complete(self.supply.expectation(context), count)

    def improve(self, context: Context) -> bool:
        with self.supply.held():
            return self._completer_for(context).improve(
                self.supply.expectation(context), self.supply.translator
            )

    def _completer_for(self, context: Context) -> Completer:
        current = self._completer
        if current is None or current[0] != context.source:
            current = self._completer = context.source, Completer(context.source)
        return current[1]

    def close(self) -> None:
        self._loaded.set()
        self.supply.close()
