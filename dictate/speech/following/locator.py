"""The follower, fed by a job's MT."""

import threading
from collections.abc import Sequence

from dictate.evidence.context import Context
from dictate.evidence.provider import EvidenceProvider
from dictate.speech.following.follower import Follower
from dictate.speech.following.takes import Bookmark, Located


class Locator:
    """Keeps a follower for as long as the segments stay the same. Use it once the MT has loaded."""

    def __init__(self, evidence: EvidenceProvider, languages: tuple[str, str]) -> None:
        self._evidence, self._languages = evidence, languages
        self._segments: Sequence[Context] = ()
        self._follower: Follower | None = None
        self._lock = threading.Lock()

    def locate(
        self, segments: Sequence[Context], phrases: Sequence[Sequence[str]], bookmark: Bookmark
    ) -> Located:
        with self._lock:
            if self._follower is None or segments != self._segments:
                self._segments, self._follower = segments, self._follow(segments)
            return self._follower.locate(phrases, bookmark)

    def _follow(self, segments: Sequence[Context]) -> Follower:
        def translate(segment: int) -> str:
            translations = self._evidence.translations(segments[segment], wait=True)
            return translations[0].text if translations else ""

        sources = [each.source for each in segments]
        return Follower(sources, self._languages, translate, self._evidence.translator)
