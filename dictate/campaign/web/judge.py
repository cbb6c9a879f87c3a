"""A judge's pages. Nothing here names a system or shows a reference as such."""

import sqlite3

from flask import abort, g, render_template, request
from werkzeug import Response

from dictate.campaign import aids, answers, dealing
from dictate.campaign.rules import Kind
from dictate.campaign.web.links import NUMBER, behind_link, go

pages = behind_link("judge")

_MAX_ANSWER_BYTES = 500_000


@pages.before_request
def admit() -> None:
    request.max_content_length = _MAX_ANSWER_BYTES
    g.judge = g.campaign.row("SELECT * FROM judges WHERE token = ?", g.token) or abort(404)


@pages.get("/")
def home() -> str:
    shares = {
        Kind(kind): dealing.share_of(g.campaign, g.judge["id"], Kind(kind))
        for kind in g.judge["kinds"].split()
    }
    last = {kind: answers.answered_before(g.campaign, g.judge["id"], kind, None, 1) for kind in shares}
    return render_template("home.html", shares=shares, last=last)


@pages.get(f"/<any({', '.join(Kind)}):kind>")
def resume(kind: str) -> Response:
    if kind not in g.judge["kinds"].split():
        abort(404)
    with g.campaign.writing():
        return _on_to_the_next(Kind(kind))


def _on_to_the_next(kind: Kind) -> Response:
    following = dealing.next_task(g.campaign, g.judge["id"], kind)
    return go(".home") if following is None else go(".show", number=following)


def _task(number: int) -> sqlite3.Row:
    return answers.own_task(g.campaign, g.judge["id"], number) or abort(404)


@pages.get(f"/task/<{NUMBER}:number>")
def show(number: int) -> str:
    task = _task(number)
    kind = Kind(task["kind"])
    source, output = answers.passage(g.campaign, task)
    extras: dict[str, object] = {}
    if kind is Kind.EDIT:
        extras["before"], extras["after"] = answers.neighbours(g.campaign, task)
        extras["aids"] = aids.for_source(g.campaign, source)
    return render_template(
        f"{kind}.html",
        task=task,
        kind=kind,
        source=source,
        output=output,
        share=dealing.share_of(g.campaign, g.judge["id"], kind),
        previous=answers.answered_before(g.campaign, g.judge["id"], kind, number, 1),
        **extras,
    )


@pages.post(f"/task/<{NUMBER}:number>")
def save(number: int) -> Response:
    """The redirect is the acknowledgement, and leaves only after the answer is on the disk."""
    form = request.form.to_dict()
    with g.campaign.writing():
        task = _task(number)
        answers.save(g.campaign, task, form)
        return _on_to_the_next(Kind(task["kind"]))
