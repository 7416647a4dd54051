"""The pages and their one action, for this machine and the holder of the key alone."""

import secrets
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from flask import Blueprint, Flask, Response, abort, redirect, request, url_for
from pydantic import BaseModel, ValidationError
from werkzeug.wrappers import Response as Redirect

from exgen.errors import ExgenError
from exgen.exporters.compose import Composer
from exgen.exporters.web.rendering import render
from exgen.files.spreadsheet import points_text
from exgen.grading.reports.pages.diagnosis import sentence
from exgen.grading.reports.pages.misconceptions import misconceptions
from exgen.grading.reports.pages.report import settled
from exgen.reviewing import actions, views
from exgen.reviewing.desk import Desk, Place

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class _Action(BaseModel):
    entries: list[actions.Entry]
    walk: views.Walk = "queue"


def application(desk: Desk, key: str, saved: Callable[[], None]) -> Flask:
    """Every address starts with `key`. `saved` is called when `review.csv` has fallen behind."""
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=1_000_000)
    site, pages = _Site(desk), Blueprint("review", __name__, url_prefix=f"/{key}")
    routes: list[tuple[str, Callable[..., Any], str]] = [
        ("/", site.home, "GET"),
        ("/queue", site.start, "GET"),
        ("/students", site.students, "GET"),
        ("/misconceptions", site.misconceptions, "GET"),
        ("/student/<int:student>", site.student, "GET"),
        ("/student/<int:student>/item", site.item, "GET"),
        ("/student/<int:student>/page", site.scanned_page, "GET"),
        ("/decide", site.decide, "POST"),
        ("/grade", site.grade, "POST"),
    ]
    for rule, view, method in routes:
        pages.add_url_rule(rule, view.__name__, partial(site.serve, view), methods=[method])
    app.register_blueprint(pages)

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if desk.file_is_behind:
            saved()
        return response

    return app


def _address(place: Place, walk: views.Walk = "queue") -> str:
    return url_for(".item", student=place.student, label=place.label, walk=walk)


class _Site:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._nonce = secrets.token_urlsafe()
        self._composer = Composer(desk.manifest)

    def serve(self, view: Callable[..., Any], **arguments: int) -> Any:
        desk = self._desk
        with desk.lock:
            try:
                desk.refresh()
                if self._composer.manifest is not desk.manifest:
                    self._composer = Composer(desk.manifest)
                if arguments.get("student", -1) >= len(desk.results):
                    abort(404)
                return view(**arguments)
            except ExgenError as error:
                if request.method == "GET":
                    return self._page("trouble.html", trouble=str(error)), 409
                overtaken = isinstance(error, actions.OvertakenError)
                return {"error": str(error), "overtaken": overtaken}, 409

    def home(self) -> bytes:
        desk, waiting = self._desk, views.queue(self._desk)
        return self._page(
            "home.html",
            counts=Counter(place.label for place in waiting),
            firsts={place.label: place for place in reversed(waiting)},
            statuses=Counter(result.status for result in desk.results),
            late=[at for at, result in enumerate(desk.results) if result.late.days],
            notes=list(dict.fromkeys(desk.notes)),
        )

    def start(self) -> Redirect:
        waiting = views.queue(self._desk)
        return redirect(_address(waiting[0]) if waiting else url_for(".home"))

    def students(self) -> bytes:
        return self._page("students.html")

    def misconceptions(self) -> bytes:
        results = self._desk.results
        found = misconceptions(settled(results), self._desk.manifest.exercises)
        positions = {result.student.id: at for at, result in enumerate(results)}
        held = [one for one in found if one.students]
        return self._page("misconceptions.html", held=held, positions=positions)

    def student(self, student: int) -> bytes:
        return self._page("student.html", student=student, result=self._desk.results[student])

    def item(self, student: int) -> bytes | Redirect:
        desk, place = self._desk, Place(student, request.args.get("label", ""))
        walks: tuple[views.Walk, ...] = get_args(views.Walk)
        walk = next((w for w in walks if w == request.args.get("walk")), walks[0])
        if not desk.places(*place):
            following = views.neighbour(desk, place, "all") if walk == "all" else None
            return redirect(_address(following, walk) if following else url_for(".home"))
        around = [views.neighbour(desk, place, walk, step) for step in (-1, 1)]
        shown = views.item(desk, self._composer, place)
        return self._page("item.html", place=place, walk=walk, around=around, **shown)

    def scanned_page(self, student: int) -> Response:
        part = self._desk.part(Place(student, request.args.get("label", "")))
        if not (part and part.scan):
            abort(404)
        return Response(views.picture(part.scan.page), mimetype="text/plain")

    def decide(self) -> dict[str, Any]:
        if not request.is_json:
            abort(415)
        try:
            action = _Action.model_validate_json(request.data)
        except ValidationError:
            abort(400)
        desk, undo = self._desk, actions.decide(self._desk, action.entries)
        if not undo:
            abort(400)
        place = Place(action.entries[0].student, action.entries[0].label)
        result, part = desk.results[place.student], desk.part(place)
        said = views.score(result)
        if part:
            said = "{0.verdict}, {0.points}".format(views.standing(part))
        if stays := place.label in desk.waiting[place.student]:
            following = _address(place, action.walk)
        elif action.walk == "student":
            following = url_for(".student", student=place.student)
        else:
            ahead = views.neighbour(desk, place, action.walk)
            following = _address(ahead, action.walk) if ahead else url_for(".home")
        return {
            "next": following,
            "said": f"{place.label or 'The whole submission'}: {said}.",
            "stays": stays,
            "undo": [entry.model_dump() for entry in undo],
        }

    def grade(self) -> dict[str, Any]:
        notes = self._desk.grade().notes
        self._desk.refresh()
        self._desk.notes += notes
        return {"next": url_for(".home"), "said": "Scores and feedback are written."}

    def _page(self, template: str, **context: Any) -> bytes:
        return render(
            template,
            "exgen.reviewing",
            layout=self._composer.layout,
            composer=self._composer,
            desk=self._desk,
            nonce=self._nonce,
            url=url_for,
            address=_address,
            at=Place,
            views=views,
            number=points_text,
            sentence=sentence,
            **context,
        )
