"""The words of an exercise: its stories, its statement, and the check of every text."""

import inspect
from collections.abc import Mapping, Sequence

from exgen.authoring.slots import check_formats, check_slots, expanded
from exgen.authoring.source_lines import SourceLine, authors_line
from exgen.authoring.working import Working, intact
from exgen.errors import ExgenError
from exgen.formulas.tree import Condition, Formula, as_formula
from exgen.model.definition import Definition, Paragraph

_MOST_ACROSS = 10


class Wording(Working):
    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.story_sets: list[tuple[Formula, list[str]]] = []  # the first that suits is used
        self.texts: dict[str, SourceLine] = {}

    def stories(
        self, stories: Mapping[str, Mapping[str, str]], *, when: Formula | None = None
    ) -> None:
        """Cover stories by id, each with the same words. One is drawn with each variant.

        A later call gives stories that replace these `when` the numbers would not suit them.
        """
        earlier = self.definition.stories
        if bool(earlier) == (when is None) or earlier.keys() & stories:
            raise ExgenError("give the usual stories in one call, and any others with when=.")
        if len({frozenset(words) for words in (*earlier.values(), *stories.values())}) != 1:
            raise ExgenError("every story must supply the same words.")
        for word in () if earlier else next(iter(stories.values())):
            self._declare(word)
        for words in stories.values():
            for text in words.values():
                check_formats(intact(text))
        earlier |= {name: dict(words) for name, words in stories.items()}
        self.story_sets.insert(0, (self._when(True if when is None else when), list(stories)))

    def question(self, text: str, *, when: Condition = True) -> None:
        """Add to the statement of the problem."""
        self.definition.statement.append(Paragraph(self._text(text), (), self._when(when)))

    def table(self, lists: Mapping[str, Sequence[Formula]], *, index: str = "$i$") -> None:
        """Add a table of lists of givens to the statement, each under its heading."""
        sizes = {len(values) for values in lists.values()}
        if len(sizes) != 1 or any(
            as_formula(v).op != "name" for values in lists.values() for v in values
        ):
            raise ExgenError("a table shows lists of givens or steps, all of the same length.")
        size = sizes.pop()
        lines = [[index, *map(str, range(1, size + 1))]]
        lines += [
            [head, *("{{" + v.value + "}}" for v in values)] for head, values in lists.items()
        ]
        if size > _MOST_ACROSS:
            lines = list(map(list, zip(*lines, strict=True)))
        lines.insert(1, ["---", *["--:"] * (len(lines[0]) - 1)])
        self.question("\n".join(f"| {' | '.join(line)} |" for line in lines))

    def _text(self, text: str, *also: str) -> str:
        text = inspect.cleandoc(intact(text))
        text = expanded(text, self.lists, self.matrices)
        words = next(iter(self.definition.stories.values()), ())
        check_slots(text, self.definition, [*words, *also])
        self.texts.setdefault(text, authors_line())
        return text
