"""Blueprints whose every address starts with a link's secret."""

from typing import Any

from flask import Blueprint, g, redirect, url_for
from werkzeug import Response

NUMBER = "int(max=1000000000000)"  # a converter for ids; SQLite refuses integers beyond 64 bits


def behind_link(name: str) -> Blueprint:
    """The secret is in `g.token` for the blueprint to check, and `url_for` puts it back."""
    pages = Blueprint(name, __name__, url_prefix=f"/{name}/<token>")

    @pages.url_value_preprocessor
    def take(_: str | None, values: dict[str, Any] | None) -> None:
        g.token = values and values.pop("token")

    @pages.url_defaults
    def put(_: str, values: dict[str, Any]) -> None:
        values.setdefault("token", g.token)

    return pages


def go(endpoint: str, **values: Any) -> Response:
    return redirect(url_for(endpoint, **values), 303)
