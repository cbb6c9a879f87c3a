"""Sentence splitting."""

import regex

from dictate.language import profile
from dictate.language.schema import Language
from dictate.language.tokens import bare

_REACH = 40  # characters examined on each side of a mark, which keeps the time linear
_END = regex.compile(
    r"""(?P<mark>[.!?…؟।։]++)(?:["'’”“»«›)\]*_]|\h[»›](?!\w))*+(*SKIP)(?=\s|$)|[。！？]++[」』”）]*+"""
)
_NEXT = regex.compile(r"\s*(?P<opening>[^\w\s,;:]*\s?[^\w\s,;:]*)(?P<word>\w+)(?P<stop>\.?)")
_LAST = regex.compile(r"(?r)[\w.-]*$")
_INITIALS = regex.compile(r"(?:\p{L}{1,2}\.-?)+\p{L}|\p{Lu}")


def split_sentences(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each sentence of a paragraph, without the whitespace around it."""
    rules = profile.load(language)
    cuts = [0]
    for end in _END.finditer(text):
        if not end["mark"] or _ends_sentence(text, cuts[-1], end, rules):
            cuts.append(end.end())
    spans = []
    for start, stop in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:stop]
        if piece.strip():
            spans.append((stop - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def is_abbreviation(word: str, rules: Language) -> bool:
    """Whether a full stop after `word` may belong to it."""
    if word.isdigit():
        return len(word) < 4 and bool(regex.fullmatch(rules.numbers.ordinal, "."))
    initials = _INITIALS.fullmatch(word) and not rules.case.is_upper(word.lower())
    return _is_listed(word, rules) or bool(initials)


def _is_listed(word: str, rules: Language) -> bool:
    return word in rules.abbreviations or word.lower() in rules.abbreviations


def _ends_sentence(text: str, start: int, end: regex.Match[str], rules: Language) -> bool:
    following = _NEXT.match(text, end.end(), end.end() + _REACH)
    if not following:
        return False
    word = following["word"]
    if word[0].islower():
        return False
    if end[0] != ".":
        return True
    last = _LAST.findall(text[max(start, end.start() - _REACH) : end.start()])[0]
    if _is_listed(last, rules):
        return False
    if word[0].isdigit() and last.lower() in rules.before_numbers:
        return False
    numbered = last.replace(".", "").isdigit() and end.start() - start < _REACH
    if numbered and text[start : end.start()].strip() == last:
        return False  # the number of a list item
    return not is_abbreviation(last, rules) or (bare(word) in rules.starters and not following["stop"])
