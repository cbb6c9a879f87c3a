"""A Word paragraph as text and codes, and back.

The plainest formatting of its text is its base, and needs no tag. A link or a field has a base of its own.
"""

import copy
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

from dictate.documents import xmlfile
from dictate.documents.inline import A_WORD, Code, Piece
from dictate.documents.xmlfile import XML, Element

_WRAPPERS = {
    "hyperlink": "link",
    "ins": "insertion",
    "moveTo": "insertion",
    "sdt": "control",
} | dict.fromkeys(("smartTag", "customXml", "dir", "bdo"), "span")
_PROPERTIES = {"pPr", "rPr", "smartTagPr", "customXmlPr"}
_DISPOSABLE = {"proofErr", "lastRenderedPageBreak", "softHyphen", ""}  # they describe the source's words
_UNSEEN = {"lang", "noProof", "bCs", "iCs", "szCs", "webHidden"}  # properties that deserve no tag
_SPACES = {"tab": "tab", "ptab": "tab", "br": "line break", "cr": "line break"}
_LABELS = {"b": "bold", "i": "italic", "u": "underlined", "vertAlign": "raised or lowered", "sz": "size"} | {
    "rFonts": "font",
    "rStyle": "style",
    "footnoteReference": "footnote",
    "endnoteReference": "endnote",
    "del": "deleted text",
    "fldSimple": "field",
    "AlternateContent": "drawing",
}
_CHARACTERS = {"\t": "tab", "\n": "br", "\u2011": "noBreakHyphen"}
_PROSE_FIELD = re.compile(r"\s*(HYPERLINK|TOC|FORMTEXT)\b", re.IGNORECASE)  # Word computes the others anew


class _Item(NamedTuple):
    """One child of a run, or else one child of the paragraph that is not a run."""

    name: str
    element: Element
    run: Element | None = None
    style: Element | None = None  # the run's `rPr`


@dataclass(frozen=True)
class _Markup:
    items: Sequence[_Item] = ()  # written where the code stands
    style: Element | None = None  # for the text inside a pair
    wrapper: Element | None = None


_Look = frozenset[tuple[str, Hashable]]
_Span = tuple[Element | None, str | list[Piece]]  # text in its style, or else codes and what they enclose


def read(container: Element) -> tuple[Element | None, list[Piece]]:
    """The base style and the pieces."""
    return _styled(list(_spans(list(_items(container)))))


def _items(container: Element) -> Iterator[_Item]:
    for child in container:
        name = xmlfile.name(child)
        if name == "r":
            style = None
            for part in child:
                if (kind := xmlfile.name(part)) == "rPr":
                    style = part
                elif kind not in _DISPOSABLE:
                    yield _Item(kind, part, child, style)
        elif name not in _DISPOSABLE and name not in _PROPERTIES:
            yield _Item(name, child)


def _spans(items: list[_Item]) -> Iterator[_Span]:
    index = 0
    while index < len(items):
        item = items[index]
        index += 1
        if item.name == "t":
            yield item.style, "".join(item.element.itertext()).replace("\n", " ")
        elif item.name == "noBreakHyphen":
            yield item.style, "\u2011"
        elif item.name in _WRAPPERS and next(item.element.iter("{*}t"), None) is not None:
            style, inside = read(_content(item.element))
            yield None, _pair(_Markup((), style, item.element), inside, _Markup(), _WRAPPERS[item.name])
        elif _field_part(item) == "begin":
            pieces, used = _field(items[index - 1 :])
            index += used - 1
            yield None, pieces
        else:
            yield None, [_lone(item)]


def _content(wrapper: Element) -> Element:
    return next(wrapper.iterchildren("{*}sdtContent"), wrapper)


def _lone(item: _Item) -> Code:
    markup = _Markup([item])
    if item.name.endswith("Start") or item.name in ("footnoteRef", "endnoteRef"):
        return Code("before", markup)
    if item.name.endswith("End") or item.name == "commentReference":
        return Code("after", markup)
    if item.name in _SPACES or item.name == "fldChar":
        return Code("alone", markup, _SPACES.get(item.name, "field"), stands_for=" ")
    word = item.name in ("oMath", "fldSimple", "sym")
    return Code("alone", markup, _LABELS.get(item.name, item.name), stands_for=A_WORD * word)


def _pair(opener: _Markup, inside: list[Piece], closer: _Markup, label: str) -> list[Piece]:
    key = object()
    return [Code("open", opener, label, key), *inside, Code("close", closer, label, key)]


def _field_part(item: _Item) -> str:
    if item.name != "fldChar":
        return ""
    return next((value for name, value in item.element.items() if name.endswith("fldCharType")), "")


def _field(items: list[_Item]) -> tuple[list[Piece], int]:
    """The field that these items start with, and how many of them it takes. It may outlast the paragraph."""
    depth, result = 0, 0
    for index, item in enumerate(items):
        part = _field_part(item)
        depth += (part == "begin") - (part == "end")
        if part == "separate" and depth == 1:
            result = index + 1
        if depth == 0:
            instruction = "".join(i.element.text or "" for i in items[:index] if i.name == "instrText")
            if result and _PROSE_FIELD.match(instruction):
                style, inside = _styled(list(_spans(items[result:index])))
                return _pair(_Markup(items[:result], style), inside, _Markup([item]), "link"), index + 1
            shown = "".join(i.element.text or "" for i in items[:index] if i.name == "t")
            return [
                Code("alone", _Markup(items[: index + 1]), f"field {shown}".strip(), stands_for=A_WORD)
            ], index + 1
    used = result or len(items)
    return [Code("alone", _Markup(items[:used]), "field", stands_for=" ")], used


def _look(style: Element | None) -> _Look:
    """What the formatting amounts to. Word splits runs for many reasons that no reader sees."""
    if style is None:
        return frozenset()
    found = (
        (xmlfile.name(e), tuple(v for k, v in e.items() if not k.endswith("hint"))) for e in style.iter()
    )
    return frozenset(p for p in found if p[0] not in _UNSEEN and p not in (("rPr", ()), ("rFonts", ())))


def _base(texts: list[tuple[_Look, str]]) -> _Look:
    """The commonest look that adds nothing to another, so that a tag means bold rather than "not bold"."""
    sizes: Counter[_Look] = Counter()
    for look, text in texts:
        sizes[look] += len(text.strip())
    seen = [look for look, size in sizes.most_common() if size]
    return next((look for look in seen if not any(other < look for other in seen)), frozenset())


def _styled(spans: list[_Span]) -> tuple[Element | None, list[Piece]]:
    looked = [(_look(style), style, content) for style, content in spans]
    base = _base([(look, content) for look, _, content in looked if isinstance(content, str)])
    pieces: list[Piece] = []
    closer: list[Piece] = []
    waiting: list[Piece] = []  # lone codes, which belong inside a pair only if its formatting goes on
    current = base
    for look, style, content in looked:
        if isinstance(content, list) and len(content) == 1:
            waiting += content
            continue
        wanted = look if isinstance(content, str) else base
        if wanted != current:
            pieces += closer + waiting
            waiting, closer, current = [], [], wanted
            if wanted != base:
                names = sorted({_LABELS.get(name, name) for name, _ in wanted - base})
                opener, *closer = _pair(_Markup((), style), [], _Markup(), ", ".join(names) or "plain")
                pieces.append(opener)
        pieces += waiting + ([content] if isinstance(content, str) else content)
        waiting = []
    styles = (style for look, style, content in looked if look == base and isinstance(content, str))
    return next(styles, None), pieces + closer + waiting


def write(paragraph: Element, style: Element | None, pieces: Sequence[Piece]) -> None:
    """Replace the paragraph's content. Old elements are moved, so a text box keeps its own paragraphs."""
    word = paragraph.tag.removesuffix("p")
    _clear(paragraph)
    stack: list[tuple[Hashable, Element, Element | None]] = [(None, paragraph, style)]
    for piece in pieces:
        _, parent, style = stack[-1]
        if isinstance(piece, str):
            _write_text(_run(parent, word, style), word, piece)
            continue
        if piece.kind == "close" and piece.key in (keys := [key for key, *_ in stack]):
            del stack[keys.index(piece.key) :]
            parent = stack[-1][1]
        markup: _Markup = piece.data
        for item in markup.items:
            (parent if item.run is None else _run(parent, word, item.style)).append(item.element)
        if markup.wrapper is not None:
            parent.append(markup.wrapper)
            parent = _content(markup.wrapper)
            _clear(parent)
        if piece.kind == "open":
            stack.append((piece.key, parent, markup.style))


def _clear(container: Element) -> None:
    container[:] = [child for child in container if xmlfile.name(child) in _PROPERTIES]


def _run(parent: Element, word: str, style: Element | None) -> Element:
    run = etree.SubElement(parent, word + "r")
    if style is not None:
        run.append(copy.deepcopy(style))
    return run


def _write_text(run: Element, word: str, text: str) -> None:
    for part in filter(None, re.split(f"([{''.join(_CHARACTERS)}])", text)):
        if part in _CHARACTERS:
            etree.SubElement(run, word + _CHARACTERS[part])
        else:
            etree.SubElement(run, word + "t", {XML + "space": "preserve"}).text = part
