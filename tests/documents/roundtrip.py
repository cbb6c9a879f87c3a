from dictate.documents.document import read
from dictate.documents.model import Target


def document(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read(path)


def sources(found):
    return [segment.source for segment in found.segments]


def translate(found, *texts, confirmed=True):
    """Write the document with these targets, in order, and return the new file."""
    out = found.path.with_name("out" + found.path.suffix)
    targets = {
        segment.id: text if isinstance(text, Target) else Target(text, confirmed)
        for segment, text in zip(found.segments, texts, strict=False)
    }
    found.write(out, targets, "fr")
    return out
