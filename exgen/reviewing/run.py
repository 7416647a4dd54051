"""`review`: serve the page until it is stopped, then grade again."""

import secrets
import socket
import webbrowser
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from threading import Event, Thread

from werkzeug.serving import WSGIRequestHandler, make_server

from exgen.aliases import PathName, Warn
from exgen.errors import ExgenError
from exgen.grading.grades import Grades
from exgen.grading.review.records import RUN
from exgen.grading.run import default_folder, manifest_in
from exgen.model.manifest import read_manifest
from exgen.reviewing.desk import Desk
from exgen.reviewing.importing import merge_copy, take_points
from exgen.reviewing.server import HOST, application

_PAUSE = 1.0  # seconds without a request, before review.csv is rewritten


def review(
    build: PathName,
    *responses: PathName,
    graded: PathName | None = None,
    points: PathName | Iterable[PathName] = (),
    merge: PathName | Iterable[PathName] = (),
    page: bool = True,
    port: int = 0,
    open: bool = True,
    ready: Callable[[str], None] = print,
    stop: Event | None = None,
    warn: Warn | None = None,
) -> Grades:
    """Serve the review page for `build` until Ctrl-C or `stop`, then grade as last time.

    `responses` are needed only if they have moved or were never graded. `points` are tables of
    points, and `merge` are copies of the folder whose decisions to take in. `ready` is told the
    address. Without `page`, nothing is served. `warn` hears at once what was taken in.
    """
    manifest, notes = manifest_in(build), list[str]()
    if not manifest.is_file():
        read_manifest(Path(build))  # for its message
    desk = Desk(manifest, default_folder(manifest) if graded is None else Path(graded))
    if responses or not (desk.folder / RUN).exists():
        desk.grade(list(map(Path, responses)))
    for table in _paths(points):
        take_points(desk, table, warn or notes.append)
    for copy in _paths(merge):
        merge_copy(desk, copy, warn or notes.append)
    if page:
        _serve(desk, port, open, ready, stop or Event())
    with desk.lock:
        grades = desk.grade()
    return replace(grades, notes=[*notes, *grades.notes])


def _paths(given: PathName | Iterable[PathName]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given))


class _Quiet(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Each line would show the key."""


def _serve(desk: Desk, port: int, open: bool, ready: Callable[[str], None], stop: Event) -> None:
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError):
        raise ExgenError(
            f"port {port} cannot be used. Give another, or leave --port out."
        ) from None
    with listener:
        desk.refresh()
        key, behind = secrets.token_urlsafe(24), Event()
        app = application(desk, key, behind.set)
        server = make_server(HOST, port, app, True, request_handler=_Quiet, fd=listener.fileno())
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        address = f"http://{HOST}:{listener.getsockname()[1]}/{key}/"
        try:
            ready(address)
            if open:
                Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            due = False
            while not stop.wait(_PAUSE):
                if behind.is_set():
                    behind.clear()
                    due = True
                elif due:
                    due = False
                    # A spreadsheet may have locked the file. The journal has every decision.
                    with suppress(ExgenError):
                        desk.write_file()
        except KeyboardInterrupt:
            pass
        finally:
            server.shutdown()
