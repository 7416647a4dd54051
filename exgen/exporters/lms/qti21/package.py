"""The content package: items, a test that draws one for each problem, and a manifest."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from exgen.exporters.compose import Composer
from exgen.exporters.lms.package import Deflated, deflated, zipped
from exgen.exporters.lms.qti21.elements import ROOT, Element, assign, node, outcome
from exgen.exporters.lms.qti21.item import ItemWriter
from exgen.exporters.lms.qti21.names import MAXIMUM, SCORE
from exgen.exporters.lms.questions import Pool, each_written, pools
from exgen.exporters.lms.xml import add, clean, serialized
from exgen.exporters.wording import paragraphs
from exgen.model.manifest import Manifest
from exgen.model.settings import Settings
from exgen.model.variant import Variant

_TEST_FILE = "test.xml"


def content(composer: Composer) -> bytes:
    return zipped(_contents(composer))


@dataclass
class _Items:
    pools: list[Pool]
    settings: Settings
    writers: dict[tuple[int, str], ItemWriter] = field(default_factory=dict)

    def __call__(self, at: int, variant: Variant) -> tuple[str, dict[str, Deflated]]:
        # QTI cannot hold feedback back until a test closes, and a retake may draw the same item.
        question = self.pools[at].question(variant, solved=self.settings.attempts == 1)
        if (kind := (at, variant.exercise)) not in self.writers:
            self.writers[kind] = ItemWriter(question, self.settings)
        item = self.writers[kind].item(question)
        return item.identifier, {name: deflated(own) for name, own in item.files}

    def __reduce__(self) -> tuple[Any, ...]:
        return _Items, (self.pools, self.settings)  # an XML tree does not pickle


def _contents(composer: Composer) -> Iterator[tuple[str, Deflated | bytes]]:
    """Items are written one at a time; only their names are kept for the test and the manifest."""
    settings = composer.manifest.settings
    identifier = _test_identifier(composer.manifest)
    test, test_part = _test(identifier, composer.manifest)
    manifest, resources = _manifest(identifier)
    test_resource = _add_resource(resources, identifier, "test", [_TEST_FILE])
    written: set[str] = set()  # items share an image
    asked = list(pools(composer))
    for pool, items in zip(asked, each_written(_Items(asked, settings), asked), strict=True):
        section = _add_section(test_part, pool, settings.instructions)
        for item, files in items:
            names = list(files)
            add(section, "assessmentItemRef", identifier=item, href=names[0])
            add(test_resource, "dependency", identifierref=item)
            _add_resource(resources, item, "item", names)
            yield from (file for file in files.items() if file[0] not in written)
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
