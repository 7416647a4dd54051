"""How an author adds a figure, an image or an icon to an exercise."""

from pathlib import Path
from typing import Any

from exgen.authoring.figure import Figure
from exgen.authoring.images import Frozen, frozen
from exgen.authoring.sampling import Sampling
from exgen.authoring.source_lines import authors_line
from exgen.authoring.working import intact
from exgen.errors import ExgenError, check_known
from exgen.formulas.tree import Condition, Operand, as_formula
from exgen.model.definition import SLOT
from exgen.model.icon import Icon
from exgen.model.plot import (
    Axis,
    Plot,
)

Scale = str | tuple[str, Operand, Operand]


def _frozen(file: str | Path, width: float | None, widest: int) -> Frozen:
    if width is not None and not (isinstance(width, int | float) and 0.5 <= width <= widest):
        raise ExgenError(f"width is in centimetres, from 0.5 to {widest}.")
    return frozen(Path(authors_line().file).parent / file, width)


class Figures(Sampling):
    def figure(
        self,
        description: str,
        *,
        x: Scale,
        y: Scale,
        when: Condition = True,
        in_question: bool = False,
    ) -> Figure:
        """Add a figure to the solution, or at this point of the question, with its caption.

        An axis is its title, low end and high end, or only its title, to fit what is drawn.
        """
        if not self._text(description):
            raise ExgenError("describe the figure in a sentence, which is its caption.")
        return self._plot(description, self._axis("x", x), self._axis("y", y), when, in_question)

    def image(
        self,
        file: str | Path,
        alt: str,
        *,
        caption: str = "",
        width: float | None = None,
        story: str = "",
        when: Condition = True,
        in_question: bool = False,
    ) -> None:
        """Like `figure`, for a PNG, JPEG or SVG beside the exercise. `width` is in centimetres."""
        if not self._text(alt):
            raise ExgenError("say what the image shows, for a student who cannot see it.")
        if story:
            check_known("story", self.definition.stories, story)
        image = _frozen(file, width, 15)
        self.definition.images[image.name] = image.content
        x, y = (Axis("", as_formula(0), as_formula(end)) for end in (image.width, image.height))
        self._plot(caption, x, y, when, in_question, story=story, image=image.name).describe(alt)

    def icon(self, name: str, file: str | Path, alt: str, *, width: float = 1) -> None:
        """A small image that `{{name}}` shows in any text, such as an option or a table's cell."""
        alt = " ".join(intact(alt).split())
        if not alt or SLOT.search(alt):
            raise ExgenError("say in plain words what it shows, for a student who cannot see it.")
        if any(alt == other.alt for other in self.definition.icons.values()):
            raise ExgenError(f"another icon is also '{alt}'. Say what tells them apart.")
        image = _frozen(file, width, 5)
        url = f"data:image/{image.name.rpartition('.')[2]};base64,{image.content}"
        self._declare(name)
        self.definition.icons[name] = Icon(url, alt, image.width, image.height)

    def _plot(
        self, caption: str, x: Axis, y: Axis, when: Condition, in_question: bool, **image: Any
    ) -> Figure:
        after = len(self.definition.statement) if in_question else None
        plot = Plot(self._text(caption), x, y, self._when(when), after=after, **image)
        self.definition.figures.append(plot)
        self.places[f"figure {len(self.definition.figures)}"] = authors_line()
        return Figure(self, plot)

    def _axis(self, name: str, scale: Scale) -> Axis:
        if isinstance(scale, str):
            return Axis(self._text(scale), as_formula(0), as_formula(1), fitted=True)
        if not isinstance(scale, tuple | list) or len(scale) != 3:
            raise ExgenError(f'write an axis as {name}="Title", or as {name}=("Title", low, high).')
        return Axis(self._text(scale[0]), self._checked(scale[1]), self._checked(scale[2]))
