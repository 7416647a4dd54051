"""An item: one variant's question, its marking and its feedback."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from html import escape
from typing import NamedTuple, assert_never

from exgen.exporters import document
from exgen.exporters.document import Figure, File, ShownAnswer, Solution, Text
from exgen.exporters.lms.qti21.elements import (
    ROOT,
    Element,
    file_template,
    node,
    template,
    variable,
)
from exgen.exporters.lms.qti21.marking import Marking
from exgen.exporters.lms.qti21.names import FEEDBACK, SOLUTION, Identifiers, verdict
from exgen.exporters.lms.questions import IMPRECISE, TYPE_A_DECIMAL, Question, data_html
from exgen.exporters.lms.xml import clean
from exgen.exporters.markup.html import to_mathml_html, with_linked_icons
from exgen.exporters.solution_html import SolutionHtml
from exgen.exporters.svg import as_file
from exgen.exporters.wording import box_label, places_asked
from exgen.model.definition import Definition, Part, WorkedPart
from exgen.model.icon import icon_content
from exgen.model.settings import Settings
from exgen.model.variant import Key
from exgen.phrases import counted
from graders import Outcome

_CARRIED = "Not the key, but it follows rightly from your own earlier answers."
_WITHHELD = "There is no worked solution here, because this test can be taken again."
_LATER = Text("Ask your instructor, once the test has closed.", {})
_inline = partial(to_mathml_html, inline=True)


def _feedback(identifier: str, title: str, *content: Element | str) -> Element:
    attributes = {"outcomeIdentifier": FEEDBACK, "showHide": "show", "identifier": identifier}
    return node("modalFeedback", *content, **attributes, title=title)


# Texts stand in a div, since any of them may hold a table, a list or several paragraphs.
_FEEDBACK = template(_feedback("{}", "Part ({})", node("div", "{}"))).format
_CHOICE = template(node("simpleChoice", "{1}. {2}", identifier="{0}")).format
_VALUE = template(node("value", "{}")).format
_TICK = template(node("mapEntry", mapKey="{}", mappedValue="{}")).format
_IS_TEXT = template(
    node(
        "stringMatch",
        variable("{0}"),
        node("baseValue", "{1}", baseType="string"),
        caseSensitive="false",
    )
).format
_LINE = template(node("div", "{}")).format
_SOLUTION = SolutionHtml(
    block=to_mathml_html,
    inline=_inline,
    reason=lambda text: _LINE(_inline(text)),
    figure_tags=template(
        node("p", node("img", src="{source}", alt="{words}", width="{width}", height="{height}")),
        node("div", "{caption}"),
    ),
    answer_tags=_LINE("({letter}) {text}{accepted}") + "{reasons}",
    whole_tags="{working}<p><strong>Answers</strong></p>{answers}",
)


class Item(NamedTuple):
    identifier: str
    files: list[File]  # the item itself, then what it links to


class _PartSlots(NamedTuple):
    prompt: str
    right: str = ""  # the key; for a text, a test for each spelling
    ticks: str = ""
    shown: str = ""  # the options, or the label of a number's box


class ItemWriter:
    """Writes the variants of one exercise in one problem, from a tree that is serialized once."""

    def __init__(self, first: Question, settings: Settings) -> None:
        composer = first.composer
        self._definition = composer.definition
        self._names = Identifiers(self._definition)
        self._marking = Marking(self._definition, composer.issued, settings.policy, self._names)
        root = node(
            "assessmentItem",
            *map(self._declaration, self._definition.parts),
            *self._marking.declarations(),
            node("itemBody", *self._body(first)),
            node("responseProcessing", *self._marking.rules),
            "{feedback}",
            _feedback(SOLUTION, "Solution", "{solution}"),
            **ROOT,
            identifier="{identifier}",
            title="{title}",
            adaptive="false",
            timeDependent="false",
        )
        root.set("{http://www.w3.org/XML/1998/namespace}lang", settings.language)
        self._template = file_template(root)

    def item(self, question: Question) -> Item:
        problem, variant = question.problem, question.variant
        identifier = f"item{problem.number}_{variant.code}"
        content = self._template(
            identifier=identifier,
            title=escape(clean(question.name)),
            opening=question.opening_html(_SOLUTION, _file_name),
            data=data_html(problem.data.name, problem.data.name) if problem.data else "",
            parts=dict(self._part_slots(question)),
            code=question.code_html(),
            feedback="".join(self._feedback(question)),
            solution=_solution(problem.solution, self._definition),
            **self._marking.slots(variant),
        )
        if self._definition.icons:
            content = with_linked_icons(content.decode()).encode()
        files = [(f"{identifier}.xml", content)]
        files += [(name, icon_content(url)) for name, url in question.icons(content).items()]
        figures = [*problem.figures, *(problem.solution.figures if problem.solution else ())]
        files += dict(map(as_file, figures)).items()
        if problem.data:
            files.append((problem.data.name, problem.data.content()))
        return Item(identifier, files)

    def _declaration(self, part: Part) -> Element:
        content = [node("correctResponse", f"{{parts[{part.id}].right}}")]
        match part.kind:
            case "number":
                cardinality, base = "single", "identifier" if part.choices else "float"
            case "choice":
                cardinality, base = "single", "identifier"
            case "ticks":
                cardinality, base = "multiple", "identifier"
                content.append(node("mapping", f"{{parts[{part.id}].ticks}}", defaultValue="-1"))
            case "text" | "written":
                cardinality, base, content = "single", "string", []
            case _:
                assert_never(part)
        return node(
            "responseDeclaration",
            *content,
            identifier=self._names.responses[part.id],
            cardinality=cardinality,
            baseType=base,
        )

    def _body(self, first: Question) -> Iterator[Element]:
        yield node("div", "{opening}{data}")
        if any(part.kind == "number" for part in first.problem.parts):
            yield node("p", TYPE_A_DECIMAL)
        for part in first.problem.parts:
            slots, response = f"parts[{part.id}]", self._names.responses[part.id]
            worth = node("em", f"({counted(part.points, 'point')})")
            yield node("div", f"{{{slots}.prompt}} ", worth)
            yield _interaction(part, response, f"{{{slots}.shown}}")
        yield node("div", "{code}")

    def _part_slots(self, question: Question) -> Iterator[tuple[str, _PartSlots]]:
        for part, key in question.parts():
            prompt = question.prompt_html(part, to_mathml_html)
            match part.kind:
                case "number":
                    own = _PartSlots(prompt, _VALUE(key.answer), shown=_inline(box_label(part)))
                case "choice" | "ticks":
                    own = _PartSlots(prompt, *self._option_slots(question, part, key))
                case "text":
                    response, texts = self._names.responses[part.id], question.accepted(part)
                    tests = (_IS_TEXT(response, escape(clean(text))) for text in texts)
                    own = _PartSlots(prompt, "".join(tests))
                case "written":
                    own = _PartSlots(prompt)
                case _:
                    assert_never(part.kind)
            yield part.id, own

    def _option_slots(
        self, question: Question, part: document.Part, key: Key
    ) -> tuple[str, str, str]:
        names = self._names.choices[part.id]
        if part.id in self._definition.numbers:
            names = {option.id: names[option.letter] for option in part.options}
        right = key.answer.split()
        ticks = dict.fromkeys(right, "1")
        if (cost := question.tick_cost(key)) > 1:
            loss = Decimal(-cost * 10**10 // 1).scaleb(-10)  # never less than the cost
            ticks = dict.fromkeys(key.options, f"{loss.normalize():f}") | ticks
        return (
            "".join(_VALUE(names[option]) for option in right),
            "".join(_TICK(names[option], worth) for option, worth in ticks.items()),
            "".join(_CHOICE(names[o.id], o.letter, _inline(o.text)) for o in part.options),
        )

    def _feedback(self, question: Question) -> Iterator[str]:
        for part, key in question.parts():
            for mistake in dict.fromkeys(mistake.id for mistake in key.mistakes):
                text = _inline(question.feedback(mistake))
                yield _FEEDBACK(verdict(part.id, Outcome.MISTAKE, mistake), part.letter, text)
            if key.imprecise:
                yield _FEEDBACK(verdict(part.id, Outcome.IMPRECISE), part.letter, IMPRECISE)
            if self._marking.carries(part.id):
                yield _FEEDBACK(verdict(part.id, Outcome.CARRIED), part.letter, _CARRIED)


def _interaction(part: document.Part, response: str, shown: str) -> Element:
    match part.kind:
        case "number":
            box = node("textEntryInteraction", responseIdentifier=response, expectedLength="12")
            return node("p", f"{shown} ", box, f" ({places_asked(part)})")
        case "choice" | "ticks":
            return node(
                "choiceInteraction",
                shown,
                responseIdentifier=response,
                shuffle="false",  # already shuffled, and the solution names options by letter
                maxChoices="1" if part.kind == "choice" else "0",
            )
        case "text":
            box = node("textEntryInteraction", responseIdentifier=response, expectedLength="30")
            return node("p", box)
        case "written":
            lines = str(part.lines)
            return node("extendedTextInteraction", responseIdentifier=response, expectedLines=lines)
        case _:
            assert_never(part.kind)


def _solution(solution: Solution | None, definition: Definition) -> str:
    if not solution:
        return _LINE(_WITHHELD)
    # Feedback comes at once, and an answer in words would serve every classmate.
    answers = (
        answer if isinstance(part, WorkedPart) else ShownAnswer("", answer.letter, "", "", _LATER)
        for part, answer in zip(definition.parts, solution.answers, strict=True)
    )
    shown = solution._replace(answers=tuple(answers))
    return _SOLUTION.whole(shown, map(_file_name, solution.figures))


def _file_name(figure: Figure) -> str:
    return figure.file_name
