"""XLIFF 2.0 and later."""

from collections.abc import Iterator
from pathlib import Path

from dictate.documents import xmlfile, xmlinline
from dictate.documents.inline import Code, Parsed, Piece, Unit, has_text
from dictate.documents.xmlfile import Element
from dictate.errors import InputError

_DONE = {"translated", "reviewed", "final"}


def parse(path: Path, data: bytes, root: Element) -> Parsed:
    found = [pair for element in root.iter("{*}unit") for pair in _read(element)]

    def save(language: str | None) -> bytes:
        for segment, unit in found:
            if unit.new is None:
                continue
            xmlinline.write(xmlfile.target_after(segment.find("{*}source")), unit.new)
            segment.set("state", "translated" if unit.confirmed else "initial")
            segment.attrib.pop("subState", None)
            if not root.get("trgLang"):
                if not language:
                    raise InputError(f"{path} names no target language, which XLIFF 2 requires. Give --to.")
                root.set("trgLang", language)
        return xmlfile.saved(root, data)

    return Parsed([unit for _, unit in found], save, root.get("srcLang"), root.get("trgLang"), bilingual=True)


def _read(element: Element) -> Iterator[tuple[Element, Unit]]:
    translatable = xmlfile.translatable(element)
    markers: dict[str, bool] = {}  # the open `sm` markers that say whether to translate; they span segments
    notes = xmlfile.texts(element, "note")
    for number, part in enumerate(element.iterchildren("{*}segment", "{*}ignorable"), 1):
        source = xmlinline.read(part.find("{*}source"))
        wanted = _translatable_text(source, markers, translatable)
        if xmlfile.name(part) == "segment" and has_text(source):
            unit = Unit(
                source,
                xmlinline.read(part.find("{*}target")),
                id=f"{element.get('id', '')}:{part.get('id', number)}",
                locked=not has_text(wanted),
                confirmed=part.get("state") in _DONE,
                notes=notes,
                paragraph=element,
            )
            yield part, unit


def _translatable_text(source: list[Piece], markers: dict[str, bool], default: bool) -> list[Piece]:
    texts: list[Piece] = []
    for piece in source:
        if not isinstance(piece, Code):
            if next(reversed(markers.values()), default):
                texts.append(piece)
        elif piece.kind == "close":
            markers.pop(piece.data.get("startRef") or piece.data.get("id"), None)
        elif piece.kind == "open" and piece.data.get("translate"):
            markers[piece.data.get("id")] = piece.data.get("translate") == "yes"
    return texts
