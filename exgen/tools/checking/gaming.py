"""The best answers that a whole class could share, found by having them marked."""

from collections.abc import Sequence
from functools import partial

from exgen.tools.checking.cohort import Cohort
from exgen.tools.checking.kinds import is_right
from exgen.tools.checking.recipes import Proposer, Recipe, Sum
from exgen.tools.checking.report import Gamed

MOST_GAMED = 0.1  # of the number marks

_HEATS = ((40, 4), (8, 16), (2, 48))  # how many recipes are marked, and on how many variants
_MEASURED = (120, 500)  # variants; the more only where the fewer leave the verdict in doubt
_DOUBT = 0.04


def best_shared(cohort: Cohort, guesses: Recipe) -> Gamed | None:
    """`guesses` are the answers most often right. There is no result if all are obvious."""
    search, proposer = _Search(cohort), Proposer(cohort, guesses)
    recipe: Recipe = {}
    for part in cohort.numbers:
        proposed = _shortlist(proposer.proposals(part, recipe))
        field = [_merged(cohort, recipe, proposal) for proposal in proposed]
        recipe = search.winner(recipe, field)
    final = partial(search.total, cohort.seen[: _HEATS[-1][1]])
    recipe = max(guesses | recipe, recipe, guesses, key=final) if recipe else guesses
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


def _merged(cohort: Cohort, recipe: Recipe, proposal: Recipe) -> Recipe:
    """Without the answers that followed from those replaced: they might now be real work."""
    replaced = {part for part, answer in proposal.items() if recipe.get(part, "") != answer}
    ways = cohort.definition.carried_ways
    stale = {part for part in recipe for *_, uses in ways(part) if replaced.intersection(uses)}
    return {part: answer for part, answer in recipe.items() if part not in stale} | proposal


class _Search:
    def __init__(self, cohort: Cohort) -> None:
        self._cohort = cohort
        self._marked: dict[tuple[object, ...], dict[str, float]] = {}

    def winner(self, holder: Recipe, field: list[Recipe]) -> Recipe:
        """Ever fewer recipes, on ever more variants, for as long as they beat the holder."""
        for size, count in _HEATS:
            total = partial(self.total, self._cohort.seen[:count])
            better = (recipe for recipe in field[:size] if total(recipe) > total(holder))
            field = sorted(better, key=total, reverse=True)
        return field[0] if field else holder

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

    def total(self, rows: Sequence[int], recipe: Recipe) -> float:
        return sum(sum(self._earned(recipe, row).values()) for row in rows)

    def _earned(self, recipe: Recipe, row: int) -> dict[str, float]:
        """By number part, less those whose answer is declared obvious."""
        cohort, memo = self._cohort, (row, frozenset(recipe.items()))
        if memo not in self._marked:
            variant = cohort.variants[row]
            sums = {part: answer for part, answer in recipe.items() if isinstance(answer, Sum)}
            typed = {
                p: sums[p].typed(variant.givens) if p in sums else str(a) for p, a in recipe.items()
            }
            credits = cohort.credits(row, typed)
            for key in variant.keys:
                # Where a sum of givens is the key, adding them up is the work that was asked for.
                if key.id in sums and sums[key.id].terms and is_right(key, typed[key.id]):
                    credits[key.id] = 0
            self._marked[memo] = {p: c for p, c in credits.items() if not cohort.obvious[p][row]}
        return self._marked[memo]
