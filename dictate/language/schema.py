"""What a language file may hold. The defaults are the neutral rules of a language that has none."""

import enum
import functools

import msgspec
import regex


class Action(enum.StrEnum):
    NEXT = "next"
    PREVIOUS = "previous"
    CONFIRM = "confirm"
    UNDO = "undo"
    REDO = "redo"
    SCRATCH = "scratch"
    PAUSE = "pause"
    RESUME = "resume"
    END = "end"
    SELECT = "select"
    DELETE = "delete"
    CORRECT = "correct"
    CAPITALISE = "capitalise"
    LOWERCASE = "lowercase"
    REPLACE = "replace"
    INSERT_BEFORE = "insert_before"
    INSERT_AFTER = "insert_after"
    CHOOSE = "choose"
    TAG = "tag"
    SPELL = "spell"
    GO_TO = "go_to"
    TAKE_MATCH = "take_match"
    TAG_AROUND = "tag_around"
    INSERT_NUMBER = "insert_number"
    INSERT_ADDRESS = "insert_address"
    INSERT_REFERENCE = "insert_reference"
    INSERT_NAME = "insert_name"
    RESTORE = "restore"
    MACRO = "macro"


_NAMING = (Action.SELECT, Action.DELETE, Action.CORRECT, Action.CAPITALISE, Action.LOWERCASE)
_SLOTS = {
    **dict.fromkeys(_NAMING, ("", "{words}")),
    **dict.fromkeys((Action.INSERT_BEFORE, Action.INSERT_AFTER), ("{words}", "{text} {words}")),
    **dict.fromkeys((Action.CHOOSE, Action.TAG, Action.GO_TO), ("{number}",)),
    Action.REPLACE: ("{text}", "{text} {words}"),
    Action.SPELL: ("{letters}",),
    Action.TAKE_MATCH: ("", "{number}"),
    Action.TAG_AROUND: ("{words}", "{number} {words}"),
    Action.MACRO: ("{text}",),
}


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """Compared and hashed by identity, so that compiled rules can be cached by table."""


class Rewrites(_Table, frozen=True):
    """Regular expressions and their replacements, applied in order."""

    rules: tuple[tuple[str, str], ...] = ()
    vowels: str = ""  # what @ stands for in a pattern, if anything

    def apply(self, text: str) -> str:
        for pattern, replacement in _compiled(self):
            text = pattern.sub(replacement, text)
        return text


@functools.lru_cache(maxsize=64)
def _compiled(table: Rewrites) -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(pattern.replace("@", table.vowels or "@")), new) for pattern, new in table.rules]


class Typography(_Table, frozen=True):
    open_quote: str = ""  # empty keeps the engine's
    close_quote: str = ""
    apostrophe: str = "'"
    space_before: dict[str, str] = {}  # by mark
    opened_by: dict[str, str] = {}  # by final mark, as ¿ for ?
    elided: frozenset[str] = frozenset()  # words that the next one follows without a space


class Case(_Table, frozen=True):
    nouns: bool = False  # whether every noun has a capital
    upper: tuple[str, ...] = ()  # patterns for words that always have one
    lower: tuple[str, ...] = ()  # patterns for words that are no nouns
    polite: frozenset[str] = frozenset()  # pronouns that have a capital when they address the reader

    def is_upper(self, key: str) -> bool:
        return any(regex.fullmatch(pattern, key) for pattern in self.upper)

    def is_lower(self, key: str) -> bool:
        return any(regex.fullmatch(pattern, key) for pattern in self.lower)


class Numbers(_Table, frozen=True):
    decimal: str = "."
    group: str = ","
    ordinal: str = ""  # a pattern for what follows the digits of an ordinal
    point: tuple[str, ...] = ()  # the decimal separator, spoken
    minus: frozenset[str] = frozenset()  # a number's sign, spoken
    scales: frozenset[str] = frozenset()  # stay words after a number, as in "3 million"
    units: dict[str, str] = {}  # symbols by their spoken names
    cents: frozenset[str] = frozenset()  # the hundredths of a currency, spoken
    links: frozenset[str] = frozenset()  # said between the parts of an amount, as "and"
    articles: frozenset[str] = frozenset()  # mean one in front of a scale, as in "eine Million"
    references: frozenset[str] = frozenset()  # words after which 3.6 is a section or a version
    paired_years: bool = False  # "nineteen eighty-four"
    digits: tuple[str, ...] = ()  # patterns for the contexts that call for digits
    words: tuple[str, ...] = ()  # and for those where number words are left alone
    style: Rewrites = Rewrites()  # for each written word that holds a digit


class Dates(_Table, frozen=True):
    months: tuple[str, ...] = ()
    date: str = "{day} {month} {year}"
    day_and_month: str = "{day} {month}"
    day: Rewrites = Rewrites()  # for the digits of a day in front of its month
    time: str = "{hour}:{minute}"
    whole_hour: str = "{hour}:00"
    hours: frozenset[str] = frozenset()  # said or written between the hour and the minutes


class Literals(_Table, frozen=True):
    """How addresses, references and shortcuts are said. A | stands between the names of one thing."""

    symbols: dict[str, str] = {}
    keys: dict[str, str] = {}  # by what is written on the key; the names include those of other languages


class Punctuation(_Table, frozen=True):
    marks: dict[str, str] = {}  # by their spoken names
    ambiguous: frozenset[str] = frozenset()  # names that are everyday words too
    prose: tuple[str, ...] = ()  # patterns for the contexts where a name is a word
    verbs: tuple[str, ...] = ()  # and for those where words that only sound like it are: "il a fermé la …"


class Spelling(_Table, frozen=True):
    capital: frozenset[str] = frozenset()  # said before a letter
    double: frozenset[str] = frozenset()
    alphabet: tuple[str, ...] = ()  # the spoken names of a to z, with | between those of one letter
    letters: dict[str, str] = {}  # other characters, by their spoken names


class Disfluencies(_Table, frozen=True):
    """What people say while they compose. All are patterns over lower-case words without punctuation."""

    fillers: tuple[str, ...] = ()  # sounds that are never words of the language
    spelt_fillers: tuple[
        str, ...
    ] = ()  # letters that stand for a filler at a pause, unless the source has them
    asides: tuple[str, ...] = ()  # thinking aloud, which is dropped unless the source says it
    misheard_fillers: tuple[str, ...] = ()  # real words, taken for a filler only inside a repetition
    common_asides: tuple[str, ...] = ()  # no patterns: long asides, which are also known by their sound
    editing_terms: tuple[str, ...] = ()  # words that may announce a repair, and are otherwise real words
    doubled: tuple[str, ...] = ()  # words that the grammar or emphasis doubles


class Language(_Table, frozen=True):
    code: str = ""  # such as fr-CA
    base: str = ""  # such as fr
    name: str = ""  # in English
    expansion: float = 1.1  # the usual length of a translation into it, over its source's
    escape: str = ""  # turns the command or mark that follows into words
    abbreviations: frozenset[str] = frozenset()  # their full stop never ends a sentence
    before_numbers: frozenset[str] = frozenset()  # abbreviations only in front of a number
    starters: frozenset[str] = frozenset()  # words that often begin a sentence
    unfinished: frozenset[str] = frozenset()  # words that never end one
    leading: frozenset[str] = frozenset()  # words that seldom do
    subjects: frozenset[str] = frozenset()  # pronouns that begin a clause
    second_person: frozenset[str] = frozenset()  # pronouns that address the reader
    third_person: frozenset[str] = frozenset()  # pronouns that German may translate as sie or ihr
    negations: tuple[str, ...] = ()  # patterns for the words that negate; the first is the plain "not"
    after_comma: frozenset[str] = frozenset()  # words that a comma precedes
    commands: dict[Action, tuple[str, ...]] = {}
    ranges: tuple[str, ...] = ()  # ways to say a command's {words} by their {first} and {last}
    macros: dict[str, str] = {}  # the user's own texts, by their spoken names
    punctuation: Punctuation = Punctuation()
    disfluencies: Disfluencies = Disfluencies()
    spelling: Spelling = Spelling()
    typography: Typography = Typography()
    case: Case = Case()
    numbers: Numbers = Numbers()
    dates: Dates = Dates()
    literals: Literals = Literals()
    exonyms: dict[str, str] = {}  # its own forms of foreign names, with | between the forms of others
    respelling: Rewrites = Rewrites()  # for each recognised word that is not in the source
    sound: Rewrites = Rewrites()

    def check(self) -> None:
        """Raise ValueError for a pattern or a phrase that would fail only once someone spoke."""
        case, numbers = self.case, self.numbers
        contexts = (*numbers.digits, *numbers.words, *self.punctuation.prose, *self.punctuation.verbs)
        rules = [
            (pattern, "")
            for pattern in (*case.upper, *case.lower, *self.negations, numbers.ordinal, *contexts)
        ]
        rewrites = (numbers.style, self.dates.day, self.respelling, self.sound)
        for pattern, replacement in (*rules, *(rule for table in rewrites for rule in table.rules)):
            try:
                regex.sub(f"{pattern}|", replacement, "")  # always matches, so the replacement is tried too
            except (regex.error, IndexError) as error:
                raise ValueError(f"'{pattern}' is not a regular expression that works ({error})") from None
        for layout in (self.dates.date, self.dates.day_and_month, self.dates.time, self.dates.whole_hour):
            if regex.search(r"[{}]", regex.sub(r"\{(day|month|year|hour|minute)\}", "", layout)):
                raise ValueError(f"'{layout}' may hold only day, month, year, hour and minute in braces")
        for phrase in self.ranges:
            if regex.findall(r"\{.*?\}", phrase) != ["{first}", "{last}"]:
                raise ValueError(f"the range '{phrase}' needs {{first}} and then {{last}}")
        for action, phrases in self.commands.items():
            allowed = _SLOTS.get(action, ("",))
            for phrase in phrases:
                slots = " ".join(sorted(regex.findall(r"\{.*?\}", phrase)))
                if slots not in allowed or not regex.search(r"(?<!\S)\w", phrase):
                    wanted = " or ".join(choice or "nothing else" for choice in allowed)
                    raise ValueError(f"the {action} command '{phrase}' needs a word of its own and {wanted}")
