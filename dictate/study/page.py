"""Reports as single HTML files that load nothing."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from dictate import safefile
from dictate.study.output import Result
from dictate.study.plots import Plot

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("dictate.study"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_page(
    path: Path,
    title: str,
    result: Result,
    plots: Sequence[Plot],
    template: str = "report.html",
    **more: object,
) -> None:
    page = _TEMPLATES.get_template(template).render(title=title, result=result, plots=plots, **more)
    with safefile.replacing(path) as out:
        out.write(page.encode())
