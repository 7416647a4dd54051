"""The best answers that a whole class could share, found by having them marked."""

from collections.abc import Sequence
from functools import partial

from exgen.model.definition import NumberPart
from exgen.tools.checking.marks import Cohort
from exgen.tools.checking.recipes import Proposer, Recipe, Sum
from exgen.tools.checking.report import Gamed

MOST_GAMED = 0.1  # of the number marks

_HEATS = ((48, 4), (12, 16), (4, 48))  # how many recipes are marked, and on how many variants
_MEASURED = (120, 1000)  # variants; the more only where the fewer leave the verdict in doubt
_DOUBT = 0.06


def best_shared(cohort: Cohort, guesses: Recipe) -> Gamed | None:
    """`guesses` are the answers most often right. There is no result if all are obvious."""
    search = _Search(cohort, guesses)
    # Two parts may want different inventions of one earlier answer, and the first has its way.
    found = [search.built(parts) for parts in (cohort.numbers, cohort.numbers[::-1])]
    recipe = search.winner(found, [])
    for count in _MEASURED:
        gamed = search.measured(recipe, cohort.unseen[:count])
        if gamed is None or abs(gamed.share - MOST_GAMED) > _DOUBT:
            break
    return gamed


def _shortlist(proposals: Sequence[Recipe]) -> list[Recipe]:
    """The likeliest, and a spread of the rest, since the marking may have a gap anywhere."""
    half = _HEATS[0][0] // 2
    rest = proposals[half:]
    return [*proposals[:half], *rest[:: len(rest) // half or 1][:half]]


class _Search:
    def __init__(self, cohort: Cohort, guesses: Recipe) -> None:
        self._cohort = cohort
        self._guesses = guesses
        self._proposer = Proposer(cohort, guesses)
        self._marked: dict[tuple[object, ...], dict[str, float]] = {}

    def built(self, parts: Sequence[NumberPart]) -> Recipe:
        """Part by part, keeping whatever earns the whole problem most."""
        recipe: Recipe = {}
        for part in parts:
            simple = [{part.id: self._guesses[part.id]} | recipe]
            proposed = _shortlist(self._proposer.proposals(part, recipe))
            recipe = self.winner(simple, [recipe | proposal for proposal in proposed])
        return recipe

    def winner(self, seeded: list[Recipe], field: list[Recipe]) -> Recipe:
        """Fewer recipes on more variants, heat by heat. The seeded ones go straight to the last."""
        for heat in _HEATS:
            size, count = heat
            field = (seeded if heat is _HEATS[-1] else []) + field[:size]
            field.sort(key=partial(self._total, self._cohort.seen[:count]), reverse=True)
        return field[0]

    def measured(self, recipe: Recipe, rows: Sequence[int]) -> Gamed | None:
        earned = [self._earned(recipe, row) for row in rows]
        marks = sum(map(len, earned))
        if not marks:
            return None
        parts = {
            p.id: sum(own.get(p.id, 0) for own in earned) / marks for p in self._cohort.numbers
        }
        answers = {part: str(recipe[part]) for part in self._cohort.positions if recipe.get(part)}
        return Gamed(round(sum(parts.values()), 9), answers, parts, len(rows))

    def _total(self, rows: Sequence[int], recipe: Recipe) -> float:
        return sum(sum(self._earned(recipe, row).values()) for row in rows)

    def _earned(self, recipe: Recipe, row: int) -> dict[str, float]:
        """By number part, less those whose answer is declared obvious."""
        cohort, key = self._cohort, (row, frozenset(recipe.items()))
        if key not in self._marked:
            givens = cohort.variants[row].givens
            typed = {p: a.typed(givens) if isinstance(a, Sum) else a for p, a in recipe.items()}
            credits = cohort.credits(row, typed).items()
            self._marked[key] = {p: credit for p, credit in credits if not cohort.obvious[p][row]}
        return self._marked[key]
