"""Word documents. Only the paragraphs that were translated are built anew."""

import copy
import io
import zipfile
import zlib
from collections import Counter
from pathlib import Path

from dictate import safefile
from dictate.documents import docxruns, xmlfile
from dictate.documents.flow import Paragraph
from dictate.documents.inline import Parsed
from dictate.documents.xmlfile import Element

# The ends of the content types that hold text, in the order in which they are translated.
_STORIES = {"main+xml": "", "footnotes+xml": "Footnote", "endnotes+xml": "Endnote"} | {
    "header+xml": "Header",
    "footer+xml": "Footer",
}
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"


def parse(path: Path, data: bytes, language: str | None) -> Parsed:
    archive = safefile.open_archive(path, data)

    def unpack(name: str) -> bytes:
        try:
            return archive.read(name)
        except (KeyError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            raise xmlfile.unreadable(path, "DOCX", f"its part {name} is missing or damaged") from None

    def tree(name: str) -> Element:
        return xmlfile.parse(path, unpack(name), "DOCX")

    parts = _parts(tree("[Content_Types].xml"), archive.namelist())
    roots = {name: tree(name) for name in parts}
    if not roots or xmlfile.name(next(iter(roots.values()))) != "document":
        raise xmlfile.unreadable(path, "DOCX", "it holds no Word document")
    styles = tree("word/styles.xml") if "word/styles.xml" in archive.namelist() else None
    named = _language(next(iter(roots.values())), styles)
    stories = {
        name: _paragraphs(roots[name], language or named or "en", note) for name, note in parts.items()
    }

    def save(_language: str | None) -> bytes:
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as written:
            for part in archive.infolist():
                content = unpack(part.filename)
                if changed := [item for item in stories.get(part.filename, ()) if item[2].changed]:
                    for element, style, paragraph in changed:
                        docxruns.write(element, style, paragraph.translated())
                    _mirror_text_boxes(roots[part.filename])
                    content = xmlfile.saved(roots[part.filename], content)
                written.writestr(copy.copy(part), content)
        return out.getvalue()

    return Parsed([unit for story in stories.values() for *_, p in story for unit in p.units], save, named)


def _parts(types: Element, names: list[str]) -> dict[str, str]:
    """The parts that hold text, each with a note on what it is."""
    declared = {
        entry.get("PartName", "").lstrip("/"): entry.get("ContentType", "") for entry in types.iter("{*}*")
    }
    if "word/document.xml" in names:
        declared.setdefault("word/document.xml", "main+xml")  # its type may be given by its suffix alone
    return {
        name: note
        for ending, note in _STORIES.items()
        for name in sorted(declared.keys() & names)
        if declared[name].endswith(ending)
    }


def _paragraphs(root: Element, language: str, note: str) -> list[tuple[Element, Element, Paragraph]]:
    word = root.tag.removesuffix(xmlfile.name(root))
    copies = {p for fallback in root.iter(_COMPATIBILITY + "Fallback") for p in fallback.iter(word + "p")}
    found = []
    for element in root.iter(word + "p"):
        if element not in copies:
            style, pieces = docxruns.read(element)
            found.append((element, style, Paragraph(pieces, language, (note,) if note else ())))
    return found


def _mirror_text_boxes(root: Element) -> None:
    """Word keeps a second copy of each text box for older readers."""
    for fallback in list(root.iter(_COMPATIBILITY + "Fallback")):
        choice = fallback.getparent().find(_COMPATIBILITY + "Choice")
        boxes = () if choice is None else choice.findall(".//{*}txbxContent")
        for box, old in zip(boxes, fallback.findall(".//{*}txbxContent"), strict=False):
            old[:] = copy.deepcopy(box)[:]


def _language(root: Element, styles: Element | None) -> str | None:
    """The proofing language of most of the text."""
    word = root.tag.removesuffix(xmlfile.name(root))
    default = None if styles is None else styles.find(f"{word}docDefaults//{word}lang")
    counts: Counter[str | None] = Counter()
    for text in root.iter(word + "t"):
        own = next(text.getparent().iter(word + "lang"), None)
        codes = (element.get(word + "val") for element in (own, default) if element is not None)
        counts[next(filter(None, codes), None)] += len(text.text or "")
    code = max(counts, key=counts.__getitem__, default=None)
    return None if not code or code.lower().startswith(("x-", "zxx", "und")) else code
