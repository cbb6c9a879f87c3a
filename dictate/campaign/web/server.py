"""Serving a campaign with waitress."""

import logging
import signal
import socket
import sys
from contextlib import closing

import waitress

from dictate.campaign import people
from dictate.campaign.store import Campaign
from dictate.campaign.web.app import MAX_UPLOAD_MB, create_app
from dictate.campaign.web.background import Background
from dictate.errors import InputError

_THREADS = 8
_CONNECTIONS = 400  # a browser keeps several open; Windows allows select() 512


def serve(campaign: Campaign, host: str, port: int, address: str | None) -> None:
    """Until interrupted. `address` is how judges reach it, if not directly."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port} ({error}). Try another --port or --host."
        ) from None
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = address or f"http://{name}:{listener.getsockname()[1]}"
    with campaign.writing():
        campaign.run("UPDATE campaign SET address = ?", address.rstrip("/"))
    background = Background(campaign.path.resolve())
    app = create_app(campaign.path.resolve(), background)
    print(
        f"Serving {campaign.path}. Stop with Ctrl+C. The organiser's link, to keep secret:", file=sys.stderr
    )
    print(people.organiser_link(campaign), flush=True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(listener):
        try:
            waitress.serve(
                app,
                sockets=[listener],
                threads=_THREADS,
                connection_limit=_CONNECTIONS,
                max_request_body_size=MAX_UPLOAD_MB * 2**20,
                _quiet=True,
            )
        finally:
            background.stop()
