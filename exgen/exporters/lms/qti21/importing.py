"""What an instructor must do with the package, and how its marks can differ from exgen's."""

from fractions import Fraction

from exgen.exporters.compose import Composer
from exgen.exporters.lms.guides import marked_parts, word_differences
from exgen.exporters.lms.qti21.formulas import beyond_qti
from exgen.exporters.lms.qti21.marking import PEERS_AN_ITEM
from exgen.files.spreadsheet import points_text
from exgen.model.definition import Definition
from exgen.model.peers import FEWEST_PEERS
from exgen.phrases import counted, listed


def steps(composer: Composer) -> tuple[list[str], list[str]]:
    """The import steps, and the differences in marking, as plain text."""
    manifest, settings = composer.manifest, composer.manifest.settings
    sizes = [len(problem.pool) for problem in manifest.problems]
    points = points_text(Fraction(manifest.points))
    limit = (
        f"The time limit of {counted(settings.time_limit, 'minute')} is in the package."
        if settings.time_limit
        else "There is no time limit."
    )
    shown = (
        "holds the worked solution"
        if settings.attempts == 1
        else "names mistakes. With more than one attempt, the items hold no worked solutions"
    )
    to_do = [
        "In OpenOlat: open Authoring, choose Import file, and upload qti21.zip as it is. Add a "
        "Test element to your course, and select the imported test for it.",
        "In TAO: open Tests, choose Import, pick the QTI content package format, and upload "
        "qti21.zip as it is. Publish the imported test as a delivery.",
        f"Expect one test with {counted(len(sizes), 'section')} and {counted(sum(sizes), 'item')} "
        f"({' + '.join(map(str, sizes))}). A student gets one item from each section, for "
        f"{counted(points, 'point')} in all.",
        f"Allow {counted(settings.attempts, 'attempt')} in the settings of the course element or "
        f"the delivery: QTI cannot carry that number. {limit}",
        f"Leave each item at one submission, because its feedback {shown}. Tell students to "
        "answer every part of a problem before they submit it or move on.",
        "Do not save an item in the LMS's editor, which may replace its marking rules. Change the "
        "assignment and import it again instead.",
    ]
    differences = [
        "A number must be typed as a plain decimal. exgen also reads fractions such as 6/19 and "
        "percentages, and sets aside for review what it cannot read; the LMS refuses these or "
        "gives them nothing. Whether a decimal comma is read depends on the LMS.",
        "Follow-through is worked out in binary floating point, where exgen is exact. Two values "
        "that agree to 11 significant digits count as equal, and an answer of more than 20 digits "
        "before the point is not carried forward.",
        "A wrong answer that is no named mistake or slip is not carried forward if the same "
        f"numbers would fit other students. An item tries them on {PEERS_AN_ITEM} other variants, "
        f"where exgen tries {FEWEST_PEERS} or more, so it judges such answers more roughly.",
        "The LMS does not see zeros typed at the end of a number. It takes 0.3100 for 0.31, which "
        "can earn the credit for too few places where exgen gives none.",
    ]
    beyond = (
        p.label for p in marked_parts(composer) if _looks_up_an_answer(p.definition, p.part.id)
    )
    if (lost := listed(dict.fromkeys(beyond))) and settings.policy.carried:
        differences.insert(
            0,
            "QTI lacks some functions, such as the distributions, so right work that takes a wrong "
            f"earlier answer into one is marked wrong in {lost}. exgen credits it.",
        )
    by_hand = (
        "The item's own score leaves that part out, so add its points in the LMS. The rubric and "
        "the model answer are in key.csv under the variant's code, and not in the package, whose "
        "feedback comes at once."
    )
    return to_do, [*differences, *word_differences(composer, "the LMS", by_hand)]


def _looks_up_an_answer(definition: Definition, part_id: str) -> bool:
    return any(
        name in uses
        for _, way, uses in definition.carried_ways(part_id)
        for piece in beyond_qti(definition, way, uses)
        for name in definition.reached(piece, [*uses, *definition.function_steps])
    )
