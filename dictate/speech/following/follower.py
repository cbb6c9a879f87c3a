"""Which segments is this speech translating?"""

from collections.abc import Callable, Sequence

from dictate.mt.translator import Translator
from dictate.speech.following.embedding import WordEmbeddings
from dictate.speech.following.moves import Moves
from dictate.speech.following.options import DEFAULTS, FollowingOptions
from dictate.speech.following.phrases import Phrases
from dictate.speech.following.reading import ModelReader, Reader, TranslationReader
from dictate.speech.following.search import TakeSearch
from dictate.speech.following.segments import SegmentModel
from dictate.speech.following.takes import Bookmark, Located, Take


class Follower:
    def __init__(
        self,
        sources: Sequence[str],
        languages: tuple[str, str],
        translate: Callable[[int], str] | None = None,
        translator: Translator | None = None,
        options: FollowingOptions = DEFAULTS,
    ) -> None:
        """`translate` gives a segment's MT, or "" if it has none. `translator` is the model, if one is."""
        self._translate, self._options = translate, options
        self._expected: int | None = None
        embeddings, target = None, languages[1]
        reader: Reader | None = None
        if translator:
            embeddings = WordEmbeddings(translator.pieces, translator.embeddings, languages)
            reader = ModelReader(translator, sources, languages, options)
        elif translate:
            reader = TranslationReader(translate, target, options)
        self._segments = SegmentModel(sources, target, embeddings, reader, options)

    def locate(self, phrases: Sequence[Sequence[str]], bookmark: Bookmark) -> Located:
        """Cut the words into takes. Each phrase follows a pause."""
        if phrases and phrases[-1]:
            self._learn_length()
        moves = Moves(len(self._segments), bookmark.done, self._options)
        search = TakeSearch(self._segments, moves, Phrases(phrases, self._options), self._options)
        takes = search.takes(bookmark.last)
        self._expected = self._predict(takes, moves, bookmark.last)
        return Located(takes, self._expected)

    def _learn_length(self) -> None:
        """Use the expected segment's translation. It is ready, since the recogniser has just used it."""
        if self._translate and self._expected is not None:
            self._segments.learn_length(self._expected, self._translate(self._expected))

    def _predict(self, takes: Sequence[Take], moves: Moves, last: int) -> int | None:
        for take in reversed(takes):
            if take.segment is not None:
                unfinished = take.share < self._options.complete
                return take.segment if unfinished else moves.next_waiting(take.segment)
        return moves.next_waiting(last)
