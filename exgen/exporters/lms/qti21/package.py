"""The content package: items, a test that draws one for each problem, and a manifest."""

import hashlib
from collections.abc import Iterator, Sequence

from exgen.aliases import Warn
from exgen.exporters.compose import Composer
from exgen.exporters.document import File
from exgen.exporters.lms.package import zipped
from exgen.exporters.lms.qti21.elements import ROOT, Element, assign, node, outcome
from exgen.exporters.lms.qti21.item import ItemWriter
from exgen.exporters.lms.qti21.names import MAXIMUM, SCORE
from exgen.exporters.lms.questions import Pool, pools
from exgen.exporters.lms.xml import add, clean, serialized
from exgen.exporters.wording import paragraphs
from exgen.model.manifest import Manifest

_TEST_FILE = "test.xml"


def files(composer: Composer, warn: Warn) -> Iterator[File]:
    yield "lms/qti21.zip", zipped(_contents(composer))


def _contents(composer: Composer) -> Iterator[File]:
    """Items are written one at a time; only their names are kept for the test and the manifest."""
    settings = composer.manifest.settings
    identifier = _test_identifier(composer.manifest)
    test, test_part = _test(identifier, composer.manifest)
    manifest, resources = _manifest(identifier)
    test_resource = _add_resource(resources, identifier, "test", [_TEST_FILE])
    written: set[str] = set()  # items share an image
    for pool in pools(composer):
        section = _add_section(test_part, pool, settings.instructions)
        writers: dict[str, ItemWriter] = {}
        # QTI cannot hold feedback back until a test closes, and a retake may draw the same item.
        for question in pool.questions(solved=settings.attempts == 1):
            exercise = question.variant.exercise
            if exercise not in writers:
                writers[exercise] = ItemWriter(question, settings)
            item = writers[exercise].item(question)
            names = [name for name, _ in item.files]
            add(section, "assessmentItemRef", identifier=item.identifier, href=names[0])
            add(test_resource, "dependency", identifierref=item.identifier)
            _add_resource(resources, item.identifier, "item", names)
            yield from (file for file in item.files if file[0] not in written)
            written.update(names)
    yield _TEST_FILE, serialized(test)
    yield "imsmanifest.xml", serialized(manifest)


def _test_identifier(manifest: Manifest) -> str:
    """The same for each build of an assignment, and different for another one."""
    about = f"{manifest.seed_check} {manifest.settings.title}"
    return f"test_{hashlib.sha256(about.encode()).hexdigest()[:12]}"


def _test(identifier: str, manifest: Manifest) -> tuple[Element, Element]:
    settings = manifest.settings
    scores = outcome(SCORE, default="0"), outcome(MAXIMUM, default=f"{manifest.points:f}")
    test = node(
        "assessmentTest", *scores, **ROOT, identifier=identifier, title=clean(settings.title)
    )
    if settings.time_limit:
        add(test, "timeLimits", maxTime=str(60 * settings.time_limit))
    part = add(
        test, "testPart", identifier="main", navigationMode="nonlinear", submissionMode="individual"
    )
    # One submission an item, or a student could copy from the solution that its feedback shows.
    add(part, "itemSessionControl", maxAttempts="1", showFeedback="true", allowComment="false")
    total = node("sum", node("testVariables", variableIdentifier=SCORE))
    test.append(node("outcomeProcessing", assign(SCORE, total)))
    return test, part


def _add_section(test_part: Element, pool: Pool, instructions: str) -> Element:
    section = add(
        test_part,
        "assessmentSection",
        identifier=f"problem{pool.number}",
        title=clean(f"{pool.number}. {pool.title}"),
        visible="true",
    )
    add(section, "selection", select="1")
    if pool.number == 1 and (texts := paragraphs(clean(instructions))):
        section.append(node("rubricBlock", *(node("p", text) for text in texts), view="candidate"))
    return section


def _manifest(test: str) -> tuple[Element, Element]:
    manifest = node(
        "manifest",
        node("metadata", node("schema", "QTIv2.1 Package"), node("schemaversion", "1.0.0")),
        node("organizations"),
        xmlns="http://www.imsglobal.org/xsd/imscp_v1p1",
        identifier=f"manifest_{test}",
    )
    return manifest, add(manifest, "resources")


def _add_resource(resources: Element, identifier: str, kind: str, names: Sequence[str]) -> Element:
    resource = add(
        resources, "resource", identifier=identifier, type=f"imsqti_{kind}_xmlv2p1", href=names[0]
    )
    for name in names:
        add(resource, "file", href=name)
    return resource
