"""The ways of using the source, from not at all to everything."""

from dataclasses import dataclass, field, replace

from dictate.errors import InputError
from dictate.speech.lattice.edits import Features, check_names
from dictate.speech.options import DEFAULTS, Options


@dataclass(frozen=True)
class Search:
    """What reaches the search. Equal searches, with equal lists if they use any, find the same lattice."""

    unprompted: bool = True  # Whisper listens without a prompt; `blind` in an experiment's file
    prompt: bool = True  # and with the best translation as its prompt
    bias: bool = True  # the list makes a grammar for Vosk; Whisper's search has no use for it
    mt_score: bool = True  # the MT model scores each edit
    soundalikes: bool = True  # expected phrases and the lexicon's words join the lattice by their sound
    iterate: bool = True  # the search is made again round the best path, if that is not the first pass

    @property
    def uses_source(self) -> bool:
        return self.prompt or self.bias or self.mt_score or self.soundalikes


@dataclass(frozen=True)
class Variant:
    search: Search = Search()
    list_size: int = 8  # translations of each segment; 0 leaves the MT, the memory and the glossary out
    ngram: bool = True  # rescore with an n-gram model
    copies: int = 0  # above 0, one model serves the whole document: this many copies of every list, as counts
    domain: bool = False  # the domain text is pooled into that model
    nbest: int = 0  # above 0, only this many paths of the lattice are rescored
    weights: Features = field(default_factory=dict)  # in place of the fitted ones
    options: Options = DEFAULTS

    def __post_init__(self) -> None:
        check_names(self.weights)

    @property
    def pooled(self) -> bool:
        return self.copies > 0 or self.domain


SOUND_ALONE = Search(prompt=False, bias=False, mt_score=False, soundalikes=False, iterate=False)
VARIANTS = {
    "none": Variant(SOUND_ALONE, 0, ngram=False),
    "lexicon": Variant(SOUND_ALONE, 0),
    "domain": Variant(SOUND_ALONE, 0, domain=True),
    "nbest-x1": Variant(SOUND_ALONE, 100, copies=1),
    "nbest-x50": Variant(SOUND_ALONE, 100, copies=50),
    "nbest-x50+domain": Variant(SOUND_ALONE, 100, copies=50, domain=True),
    "prompt": Variant(replace(SOUND_ALONE, unprompted=False, prompt=True), ngram=False),
    "nbest-rescore": Variant(SOUND_ALONE, nbest=10),
    "lattice-rescore": Variant(SOUND_ALONE),
    "full": Variant(),
}


def find_variant(name: str) -> Variant:
    if name not in VARIANTS:
        raise InputError(f"There is no variant '{name}'. Use one of {', '.join(VARIANTS)}.")
    return VARIANTS[name]
