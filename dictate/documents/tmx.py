"""Translation memories in TMX, streamed both ways."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from html import escape
from pathlib import Path

from dictate import safefile
from dictate.documents import languages, tags, xmlfile, xmlinline
from dictate.documents.inline import Marked
from dictate.documents.xmlfile import XML, Element
from dictate.errors import InputError

_SAMPLE = 1000  # units read to learn a file's languages


def languages_of(path: Path) -> list[str]:
    """The codes that the file starts with, the source's first."""
    codes: list[str] = []
    for element in itertools.islice(xmlfile.stream(path, "TMX", ("header", "tu")), _SAMPLE):
        codes += [element.get("srclang", "").replace("*all*", ""), *_variants(element)]
    if not any(codes):
        raise xmlfile.unreadable(path, "TMX", "it has no translation units")
    return list(dict.fromkeys(languages.tidy(code) for code in codes if code))


def _variants(unit: Element) -> dict[str, Element]:
    return {
        variant.get(XML + "lang") or variant.get("lang", ""): segment  # TMX 1.1 has a plain `lang`
        for variant in unit.iterchildren("{*}tuv")
        for segment in variant.iterchildren("{*}seg")
    }


def read(
    path: Path, source: str, target: str, progress: Callable[[int], object] | None = None
) -> Iterator[tuple[str, str]]:
    """The source and target, with marks, of each unit that has both."""
    choose = functools.lru_cache(lambda codes: languages.choose(codes, source, target))
    found = False
    for unit in xmlfile.stream(path, "TMX", ("tu",), progress):
        variants = _variants(unit)
        if codes := choose(tuple(variants)):
            marked = Marked(xmlinline.read(variants[codes[0]]), xmlinline.read(variants[codes[1]]))
            if marked.source.strip() and marked.target:
                found = True
                yield marked.source.strip(), marked.target.strip()
    if not found:
        held = ", ".join(languages_of(path))
        raise InputError(
            f"{path} has no units from {source} to {target}, only {held}. Change --from or --to."
        )


def write(path: Path, pairs: Iterable[tuple[str, str]], source: str, target: str) -> int:
    """Write these sources and targets, and return how many."""
    from importlib.metadata import version

    head = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="dictate" creationtoolversion="{version("dictate")}" segtype="sentence"'
        f' o-tmf="dictate" adminlang="en" srclang="{escape(source)}" datatype="plaintext"/>\n<body>\n'
    )
    unit = "".join(f'<tuv xml:lang="{escape(code)}"><seg>%s</seg></tuv>' for code in (source, target))
    count = 0
    with safefile.replacing(path) as out:
        out.write(head.encode())
        for pair in pairs:
            texts = tuple(markup(text, '<bpt i="#" x="#"/>', '<ept i="#"/>', '<ph x="#"/>') for text in pair)
            out.write(f"<tu>{unit % texts}</tu>\n".encode())
            count += 1
        out.write(b"</body>\n</tmx>\n")
    return count


def markup(text: str, opener: str, closer: str, alone: str) -> str:
    """Text with marks as XML. Each template has `#` for the tag's number."""

    def element(mark: str) -> str:
        template = opener if tags.opens(mark) else closer if tags.closes(mark) else alone
        return template.replace("#", str(tags.number(mark)))

    nested = tags.repair(text, text) if "⟦" in text else text
    return tags.MARK.sub(lambda mark: element(mark[0]), escape(safefile.xml_text(nested), quote=False))
