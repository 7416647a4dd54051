"""A Canvas quiz, as a QTI 1.2 package: a pick-one group of variants for each question."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from tempfile import TemporaryFile

from lxml import etree

from exgen.aliases import Warn
from exgen.errors import located
from exgen.exporters.compose import Composer
from exgen.exporters.document import Figure, File
from exgen.exporters.lms.canvas.groups import Group, departures, groups
from exgen.exporters.lms.canvas.items import item
from exgen.exporters.lms.canvas.wording import IMAGES, image_path
from exgen.exporters.lms.package import zipped
from exgen.exporters.lms.questions import Question
from exgen.exporters.lms.xml import add, clean, serialized
from exgen.exporters.svg import as_file
from exgen.generator import streams
from exgen.model.icon import icon_content
from exgen.model.manifest import Manifest

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


def files(composer: Composer, warn: Warn) -> Iterator[File]:
    for departure in departures(composer):
        warn(departure)
    yield "lms/canvas.zip", zipped(_contents(composer))


def _contents(composer: Composer) -> Iterator[tuple[str, bytes | Iterator[bytes]]]:
    """Attachments are passed on as they are met, while the questions gather in a scratch file."""
    manifest, quiz = composer.manifest, _quiz_ident(composer.manifest)
    attached: dict[str, None] = {}
    with TemporaryFile() as scratch:
        with etree.xmlfile(scratch, encoding="UTF-8") as file:
            file.write_declaration()
            with (
                file.element("questestinterop", xmlns=_QTI),
                file.element("assessment", ident=quiz, title=clean(manifest.settings.title)),
                file.element("section", ident="root_section"),
            ):
                for group in groups(composer):
                    ident = f"{quiz}_{group.slot.label}"
                    with (
                        located(f"problem {group.slot.pool.number}"),
                        file.element("section", ident=ident, title=clean(group.slot.title)),
                    ):
                        file.write(_selection(group))
                        file.flush()  # the items are written past it
                        for question in group.slot.pool.questions():
                            attachments = dict(_attachments(question))
                            written = item(ident, question, group, list(attachments))
                            scratch.write(b"\n" + written)
                            for name, url in question.icons(written).items():
                                attachments[IMAGES + name] = partial(icon_content, url)
                            for path, content in attachments.items():
                                if path not in attached:
                                    attached[path] = None
                                    yield path, content()
        scratch.seek(0)
        yield f"{quiz}/{quiz}.xml", iter(partial(scratch.read, 1 << 20), b"")
    yield f"{quiz}/assessment_meta.xml", _settings(quiz, manifest)
    yield "imsmanifest.xml", _listing(quiz, list(attached))


def _quiz_ident(manifest: Manifest) -> str:
    """Canvas matches idents across a whole course: the same on a rebuild, unlike another quiz's."""
    settings = manifest.settings
    return f"q{streams.key(manifest.seed_check, settings.title, settings.canvas):016x}"


def _attachments(question: Question) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Any data file, then the figures."""
    if data := question.problem.data:
        yield f"data/{data.name}", data.content
    for figure in (*question.problem.figures, *question.solution.figures):
        yield image_path(figure), partial(_image, figure)


def _image(figure: Figure) -> bytes:
    return as_file(figure)[1]


def _selection(group: Group) -> etree._Element:
    ordering = etree.Element("selection_ordering")
    selection = add(ordering, "selection")
    add(selection, "selection_number", "1")
    add(add(selection, "selection_extension"), "points_per_item", group.slot.points)
    return ordering


def _settings(quiz: str, manifest: Manifest) -> bytes:
    settings = manifest.settings
    paragraphs = filter(None, clean(settings.instructions).splitlines())
    root = etree.Element("quiz", identifier=quiz, xmlns=_CANVAS)
    for name, value in {
        "title": clean(settings.title),
        "description": "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs),
        "quiz_type": "assignment",
        "points_possible": f"{manifest.points:f}",
        "scoring_policy": "keep_highest",
        "allowed_attempts": settings.attempts,
        "time_limit": settings.time_limit,
        "shuffle_answers": "false",  # options carry their letters
        # A student who may see their responses sees the worked solution too.
        "hide_results": "always",
        "show_correct_answers": "false",
        # The same for New Quizzes, to which a school may convert every import.
        "result_view_restricted": "true",
        "display_points_awarded": "true",
        "display_points_possible": "true",
        "display_items": "false",
        "display_item_feedback": "false",
        "display_item_correct_answer": "false",
        "available": "false",
    }.items():
        if value:
            add(root, name, str(value))
    return serialized(root)


def _listing(quiz: str, attached: list[str]) -> bytes:
    root = etree.Element("manifest", identifier=f"{quiz}_package", xmlns=_PACKAGE)
    metadata = add(root, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(root, "organizations")
    resources = add(root, "resources")
    questions = add(resources, "resource", identifier=quiz, type="imsqti_xmlv1p2")
    add(questions, "file", href=f"{quiz}/{quiz}.xml")
    add(questions, "dependency", identifierref=f"{quiz}_meta")
    others = [(f"{quiz}_meta", _SETTINGS_TYPE, f"{quiz}/assessment_meta.xml")]
    others += [(f"{quiz}_file{n}", "webcontent", path) for n, path in enumerate(attached)]
    for identifier, kind, path in others:
        resource = add(resources, "resource", identifier=identifier, type=kind, href=path)
        add(resource, "file", href=path)
    return serialized(root)
