"""The HTML tags that subtitles and Markdown may hold."""

import re

from dictate.documents.inline import Code

TAG = r"</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>"


def code(tag: str) -> Code:
    """A tag that finds no partner, such as an image, is later shown alone."""
    name = re.findall(r"[\w-]+", tag)[0].lower()
    if name == "br":
        return Code("alone", tag, "line break", stands_for=" ")
    return Code("close" if tag.startswith("</") else "open", tag, f"<{name}>", name)
