"""What a page break must not part, and what follows a displayed formula."""

from io import BytesIO

from pypdf import PdfReader

from exgen.exporters.document import ShownOption, Text
from tests.exporters.documents import lasso, sheet, sheet_of
from tests.exporters.test_pdf import build, pages  # noqa: F401

OUTPUT = "~~~\nabove\n~~~\n\n| a |\n|---|\n" + "| b |\n" * 6 + "| middle |\n\n~~~\nbelow\n~~~"


def test_long_problems_break_only_between_printouts_and_questions(build):  # noqa: F811
    problem = lasso(1, 0)
    words = ["opening", *["other"] * 7, "closing"]
    options = tuple(ShownOption(str(n), "A", Text(word, {})) for n, word in enumerate(words))
    part = problem.parts[2]._replace(prompt=Text("prompt", {}), options=options)
    # Each lead-in is a line longer, so the breaks fall at every place in turn.
    texts = [source for n in range(10) for source in (*["line"] * n, "leading", OUTPUT)]
    statement = tuple(Text(source, {}) for source in texts)
    long = problem._replace(statement=statement, parts=(part,) * 10, solution=None)
    files = build([sheet()._replace(problems=(long,))])
    printed = pages(files["handouts/s0.pdf"])
    assert len(printed) > 4
    for page in printed:
        assert len(set(map(page.count, ("leading", "above", "middle", "below")))) == 1
        assert len(set(map(page.count, ("prompt", "opening", "closing")))) == 1


def test_text_after_a_displayed_formula_starts_at_the_margin(build):  # noqa: F811
    text = Text("first $$a$$ second $$b$$\nthird $x$ and *so* on", {})
    page = PdfReader(BytesIO(build([sheet_of(text)])["handouts/s0.pdf"])).pages[0]
    lines = page.extract_text(extraction_mode="layout").splitlines()
    starts = {line.split()[0]: len(line) - len(line.lstrip()) for line in lines if line.strip()}
    assert starts["first"] == starts["second"] == starts["third"]
    assert any(line.split()[-3:] == ["and", "so", "on"] for line in lines)
