"""A Canvas quiz, as a QTI 1.2 package: a pick-one group of variants for each question."""

from collections.abc import Iterator
from html import escape

from lxml import etree

from exgen.errors import located
from exgen.exporters.compose import Composer
from exgen.exporters.document import File
from exgen.exporters.lms.canvas.groups import Group, departures, groups
from exgen.exporters.lms.canvas.items import item
from exgen.exporters.lms.canvas.wording import IMAGES, image_path
from exgen.exporters.lms.package import Deflated, deflated, zipped
from exgen.exporters.lms.questions import Question, each_written
from exgen.exporters.lms.xml import add, clean, serialized
from exgen.exporters.svg import as_file
from exgen.exporters.wording import paragraphs
from exgen.generator import streams
from exgen.model.icon import icon_content
from exgen.model.manifest import Manifest
from exgen.model.variant import Variant

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


__all__ = ["content", "departures"]


def content(composer: Composer) -> bytes:
    manifest, quiz = composer.manifest, _quiz_ident(composer.manifest)
    attached: dict[str, Deflated] = {}
    questions = deflated(_questions(composer, quiz, attached))
    return zipped(
        [
            *attached.items(),
            (f"{quiz}/{quiz}.xml", questions),
            (f"{quiz}/assessment_meta.xml", _settings(quiz, manifest)),
            ("imsmanifest.xml", _listing(quiz, list(attached))),
        ]
    )


def _questions(composer: Composer, quiz: str, attached: dict[str, Deflated]) -> Iterator[bytes]:
    """In pieces, since a large bank does not fit in memory. What they link to joins `attached`."""
    asked = list(groups(composer))
    root = etree.Element("questestinterop", xmlns=_QTI)
    assessment = add(root, "assessment", ident=quiz, title=clean(composer.manifest.settings.title))
    sections = add(assessment, "section", ident="root_section")
    for group in asked:
        ident, title = f"{quiz}_{group.slot.label}", clean(group.slot.title)
        add(sections, "section", ident=ident, title=title).extend(
            [_selection(group), etree.Element("items")]
        )
    opening, *closings = serialized(root).split(b"<items/>")
    written = each_written(
        lambda at, variant: _item(quiz, asked[at], variant), [g.slot.pool for g in asked]
    )
    yield opening
    for items, closing in zip(written, closings, strict=True):
        for text, attachments in items:
            attached |= attachments
            yield b"\n" + text
        yield closing


def _item(quiz: str, group: Group, variant: Variant) -> tuple[bytes, dict[str, Deflated]]:
    with located(f"problem {group.slot.pool.number}"):
        question = group.slot.pool.question(variant)
        attachments = dict(_attachments(question))
        written = item(f"{quiz}_{group.slot.label}", question, group, list(attachments))
    for name, url in question.icons(written).items():
        attachments[IMAGES + name] = icon_content(url)
    return written, {path: deflated(own) for path, own in attachments.items()}


def _quiz_ident(manifest: Manifest) -> str:
    """Canvas matches idents across a whole course: the same on a rebuild, unlike another quiz's."""
    settings = manifest.settings
    return f"q{streams.key(manifest.seed_check, settings.title, settings.canvas):016x}"


def _attachments(question: Question) -> Iterator[File]:
    """Any data file, then the figures."""
    if data := question.problem.data:
        yield f"data/{data.name}", data.content()
    for figure in (*question.problem.figures, *question.solution.figures):
        yield image_path(figure), as_file(figure)[1]


def _selection(group: Group) -> etree._Element:
    ordering = etree.Element("selection_ordering")
    selection = add(ordering, "selection")
    add(selection, "selection_number", "1")
    add(add(selection, "selection_extension"), "points_per_item", group.slot.points)
    return ordering


def _settings(quiz: str, manifest: Manifest) -> bytes:
    settings = manifest.settings
    texts = paragraphs(clean(settings.instructions))
    root = etree.Element("quiz", identifier=quiz, xmlns=_CANVAS)
    for name, value in {
        "title": clean(settings.title),
        "description": "".join(f"<p>{escape(text)}</p>" for text in texts),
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
