"""XLIFF 1.1 and 1.2, with the dialects of Trados and memoQ. XLIFF 2 is passed on to its own module."""

import copy
from dataclasses import dataclass
from pathlib import Path

from dictate.documents import xliff2, xmlfile, xmlinline
from dictate.documents.inline import Parsed, Unit, has_text
from dictate.documents.xmlfile import Element

_SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_MEMOQ = "{MQXliff}"
_DONE = {"translated", "signed-off", "final"}
_SDL_DONE = {"Translated", "ApprovedTranslation", "ApprovedSignOff"}
_MEMOQ_DONE = {"ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"}
_SDL_MATCH = ("percent", "origin-system", "struct-match", "text-match")  # these describe the old target


@dataclass(frozen=True)
class _TransUnit:
    element: Element
    source: Element  # `seg-source` if its segments are used
    segments: list[tuple[str | None, Unit]]  # by `mid`; None for a unit that is one segment


def parse(path: Path, data: bytes, _language: str | None) -> Parsed:
    root = xmlfile.parse(path, data, "XLIFF")
    if xmlfile.name(root) != "xliff":
        raise xmlfile.unreadable(path, "XLIFF", f"it starts with <{xmlfile.name(root)}>")
    if root.get("version", "").startswith("2"):
        return xliff2.parse(path, data, root)
    comments = {c.get("id"): xmlfile.texts(c, "Comment") for c in root.iter(_SDL + "cmt-def")}
    found = [_read(e, comments) for e in root.iter("{*}trans-unit") if e.find("{*}source") is not None]
    files = root.findall("{*}file")

    def save(language: str | None) -> bytes:
        for trans_unit in found:
            if any(unit.new is not None for _, unit in trans_unit.segments):
                _write(trans_unit)
        for file in files:
            if language and not file.get("target-language"):
                file.set("target-language", language)
        return xmlfile.saved(root, data)

    source, target = (
        next((code for file in files if (code := file.get(f"{side}-language"))), None)
        for side in ("source", "target")
    )
    return Parsed(
        [unit for trans_unit in found for _, unit in trans_unit.segments],
        save,
        source,
        target,
        bilingual=True,
    )


def _segments(element: Element | None) -> dict[str | None, Element]:
    markers = () if element is None else element.iter("{*}mrk")
    return {marker.get("mid", ""): marker for marker in markers if marker.get("mtype") == "seg"}


def _sdl_segments(element: Element) -> dict[str | None, Element]:
    """Trados spells the id of a split segment, "3 a", with an escape in `mid`."""
    return {seg.get("id", "").replace(" ", "_x0020_"): seg for seg in element.iter(_SDL + "seg")}


def _read(element: Element, comments: dict[str, tuple[str, ...]]) -> _TransUnit:
    source, target = element.find("{*}seg-source"), element.find("{*}target")
    sources, targets = _segments(source), _segments(target)
    if not sources or (not targets and has_text(xmlinline.read(target))):
        source = element.find("{*}source")
        sources, targets = {None: source}, {None: target}
    locked = not xmlfile.translatable(element) or element.get(_MEMOQ + "locked") in ("locked", "true")
    confirmed = (
        element.get("approved") == "yes"
        or element.get(_MEMOQ + "status") in _MEMOQ_DONE
        or (target is not None and target.get("state") in _DONE)
    )
    notes = xmlfile.texts(element, "note") + xmlfile.texts(element, "comment")
    sdl = _sdl_segments(element)
    segments = []
    for mid, marker in sources.items():
        about, translation = sdl.get(mid, {}), targets.get(mid)
        cited = (
            m.get(_SDL + "cid") for e in (marker, translation) if e is not None for m in e.iter("{*}mrk")
        )
        unit = Unit(
            xmlinline.read(marker),
            xmlinline.read(translation),
            id=element.get("id", "") + (f":{mid}" if mid else ""),
            locked=locked or about.get("locked") == "true",
            confirmed=confirmed or about.get("conf") in _SDL_DONE,
            notes=notes + tuple(text for name in cited for text in comments.get(name, ())),
            paragraph=element,
        )
        if has_text(unit.source):
            segments.append((mid, unit))
    return _TransUnit(element, source, segments)


def _write(trans_unit: _TransUnit) -> None:
    element = trans_unit.element
    target = xmlfile.target_after(trans_unit.source)
    if trans_unit.segments[0][0] is not None:
        _give_segments(target, trans_unit)
    places, sdl = {None: target} | _segments(target), _sdl_segments(element)
    for mid, unit in trans_unit.segments:
        if unit.new is not None:
            xmlinline.write(places[mid], unit.new)
            if mid in sdl:
                _set_sdl_status(sdl[mid], unit)
    statuses = {unit.status for _, unit in trans_unit.segments if not unit.locked}
    done = statuses == {"confirmed"}
    if element.get(_MEMOQ + "status"):
        element.set(_MEMOQ + "status", "ManuallyConfirmed" if done else "PartiallyEdited")
    if target.get("state") or not (sdl or element.get(_MEMOQ + "status")):
        waiting = "needs-translation" if "new" in statuses else "needs-review-translation"
        target.set("state", "translated" if done else waiting)
        target.attrib.pop("state-qualifier", None)
    if not done and element.get("approved") == "yes":
        element.set("approved", "no")


def _give_segments(target: Element, trans_unit: _TransUnit) -> None:
    """Lay out a target that lacks segments as its source is laid out, keeping those that it has."""
    kept = _segments(target)
    if kept.keys() >= _segments(trans_unit.source).keys():
        return
    outline = copy.deepcopy(trans_unit.source)
    translatable = dict(trans_unit.segments)
    for mid, marker in _segments(outline).items():
        if mid in kept:
            marker.text, marker[:] = kept[mid].text, kept[mid][:]
        elif mid in translatable:
            xmlfile.empty(marker)
    target.text, target[:] = outline.text, outline[:]


def _set_sdl_status(about: Element, unit: Unit) -> None:
    about.set("conf", "Translated" if unit.confirmed else "Draft")
    if [p for p in unit.new or () if isinstance(p, str)] != [p for p in unit.target if isinstance(p, str)]:
        about.set("origin", "interactive")
        for name in _SDL_MATCH:
            about.attrib.pop(name, None)
