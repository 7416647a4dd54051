"""Nothing under `handouts/` holds an answer, a case, an option's id or the seed."""

import re
from base64 import b64decode

import pytest
from pypdf import PdfReader
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject

from exgen.exporters.compose import Composer
from exgen.exporters.paper import pdf
from exgen.exporters.web import sheet
from tests.built_in import FEATURED
from tests.exporters.documents import printed
from tests.web.pages import problem, with_another_key

SEED = "quixotic-walrus"
TELLTALE = """
from exgen import Exercise

ex = Exercise("telltale", "A product")
a = ex.given("a", "a", "11.11", "39.99", "0.01")
b = ex.given("b", "b", "11.11", "39.99", "0.01")
product = ex.step("product", "p", a * b)
ex.cases(zebracase=a > b, yakcase=a < b)
ex.question("Let $a = {{a}}$ and $b = {{b}}$.")
ex.number(product, "Find their product.", places=4)
ex.choice("larger", "Which is larger?", okapioption=("$a$", a > b), gnuoption=("$b$", a < b))
ex.ticks("claims", "Tick what is true.", count=2)
ex.claim("ibexclaim", "Both are positive.", "Emureason.", true=True)
ex.claim("lynxclaim", "Both are negative.", "Moareason.", true=False, mistake="newtmistake")
ex.explain("Tapirworking:", product)
ex.mistake("volemistake", product, a + b, "Wombatfeedback.")
"""
SECRETS = [
    SEED,
    *re.findall(r"\w{3,}(?:case|option|claim|reason|mistake|working|feedback)\b", TELLTALE),
]


def strings_in(node):
    if isinstance(node, DictionaryObject | ArrayObject):
        for child in node.values() if isinstance(node, DictionaryObject) else node:
            yield from strings_in(child)
    elif isinstance(node, str):
        yield node


def everything_in(path):
    """The name and the text, with a PDF's metadata and alternative text, and embedded files."""
    if path.suffix != ".pdf":
        source = path.read_text("utf-8")
        embedded = [
            b64decode(found).decode(errors="ignore")
            for found in re.findall(r";base64,([\w+/=]+)", source)
        ]
        return "\n".join([path.name, re.sub(r";base64,[\w+/=]+", "", source), *embedded])
    reader = PdfReader(path)
    objects = [IndirectObject(n, 0, reader).get_object() for n in reader.xref[0]]
    texts = [text for node in objects for text in strings_in(node)]
    texts += [page.extract_text() for page in reader.pages]
    texts.append(reader.root_object["/Metadata"].get_data().decode())
    assert not reader.attachments
    return "\n".join([path.name, *texts])


def test_no_handout_holds_a_secret(course):
    course.write("telltale.py", TELLTALE)
    problems = problem("telltale.py") + problem("lasso.one_active", "data = true")
    manifest = course.build(problems, students=["s1", "s2"], seed=SEED, to="pdf,html").manifest
    handouts = {path.name: everything_in(path) for path in (course.out / "handouts").iterdir()}
    assert {"s1.pdf", "s1.html", "s1-data2.csv", "all.pdf"} <= set(handouts)
    variants = [issued.variants[0] for issued in manifest.sheets]
    answers = [variant.keys[0].answer.rstrip("0") for variant in variants]
    assert len(SECRETS) == 13
    for name, text in handouts.items():
        for secret in (*SECRETS, *answers, manifest.seed_check):
            assert secret.lower() not in text.lower(), name
    # The same search finds what is meant to be there.
    assert all(variants[0].givens["a"] in handouts[name] for name in ("s1.pdf", "s1.html"))
    solution = everything_in(course.out / "solutions/s1.pdf")
    assert answers[0] in solution and "Tapirworking" in solution


ILLUSTRATED = """
from exgen import Exercise

ex = Exercise("illustrated", "Two shops")
level = ex.given("level", "m", "31.111", "59.999", "0.001")
d = ex.sample("d", 30)
x = d.column("x", "x", d.normal(level, 9), places=1)
mean = ex.step("mean", "a", d.mean(x))
sd = ex.step("sd", "s", d.sd(x))
ex.icon("bisonicon", "bisonfile.svg", "a square")
ex.question("These are the times {{bisonicon}}, and their SD is {{?sd}}.")
d.attach(r="Heroncode()")
figure = ex.figure("The times.", x="", y=("Minutes", 0, 100), in_question=True)
figure.box("Shop", x)
middle = figure.read_y("middle", "M", d.median(x), within=2)
ex.output(["Value"], {"Mean": [mean]})
ex.number(middle, "Read the centre.", places=1)
ex.number(mean, "Fill the first gap.", places=4)
ex.number(sd, "Fill the second.", places=4)
ex.text("word", "Name the chart.", accept=["Otteraccepted"], reject=["Stoatrejected"])
ex.written("why", "Describe it.", rubric=["Finchrubric {{sd}}"], answer="Cranemodel {{mean}}")
ex.figure("Egretcaption.", x="x", y="Count").histogram(x)
ex.image("bisonfile.svg", "Storkpicture")
"""


def test_figures_gaps_rubrics_and_data_give_nothing_away(course):
    course.write("illustrated.py", ILLUSTRATED)
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><title>Ravennote</title>'
    course.write("bisonfile.svg", svg + '<rect width="5" height="5"/></svg>')
    manifest = course.build(problem("illustrated.py"), students=["s1"], to="pdf,html").manifest
    variant = manifest.sheets[0].variants[0]
    numbers = [variant.keys[1].answer[:5], variant.keys[2].answer[:5]]
    solved = ["Heroncode", "Otteraccepted", "Finchrubric", "Cranemodel", "Egretcaption", "Stork"]
    hidden = ["bison", "Ravennote", "Stoat", "median", *variant.givens.values()]
    handouts = {path.name: everything_in(path) for path in (course.out / "handouts").iterdir()}
    assert {"s1.pdf", "s1.html", "s1-data1.csv"} <= set(handouts)
    for name, text in handouts.items():
        words = re.sub(r"<(?:path|polyline|polygon|circle|rect|text) [^>]*>", "", text).lower()
        assert [s for s in (*solved, *hidden, *numbers) if s.lower() in words] == [], name
    # The same search reaches the alternative text, and finds the solution's secrets.
    for name in ("s1.pdf", "s1.html"):
        assert "a line across" in handouts[name] and "a square" in handouts[name]
    solution = everything_in(course.out / "solutions/s1.pdf")
    assert [secret for secret in (*solved, *numbers) if secret not in solution] == []


def with_other_ids(one):
    def renamed(part):
        return part._replace(id="x", options=tuple(o._replace(id="x") for o in part.options))

    problems = (p._replace(parts=tuple(map(renamed, p.parts))) for p in one.problems)
    return one._replace(problems=tuple(problems))


@pytest.mark.parametrize("name", FEATURED)
def test_a_handout_is_the_same_whatever_its_key(course, name):
    manifest = course.build(problem(name), students=["s1"], to="html").manifest
    composer, issued = Composer(manifest), manifest.sheets[0]
    true = composer.sheet(issued)
    other = composer.sheet(with_another_key(issued))
    assert true.problems[0].solution != other.problems[0].solution

    def handouts(one):
        layout = composer.layout
        written = [*sheet.files(layout, one), *printed(pdf, layout, [one], print).items()]
        return {path: content for path, content in written if path.startswith("handouts/")}

    assert handouts(true) == handouts(with_other_ids(other))
