"""Reading the pages that a build or a grading run wrote."""

from dataclasses import replace
from string import ascii_lowercase

from lxml import html

HOSTILE = '</script><img src=x onerror="document.title=1"> *a* $x$ {{b1}} #b &amp; =1+1'


def problem(name, more=""):
    return f'[[problem]]\nexercise = "{name}"\n{more}\n'


def page(source):
    content = source if isinstance(source, bytes) else source.read_bytes()
    return html.document_fromstring(content.decode())


def words(element):
    return " ".join(element.text_content().split())


def shown(source):
    return words(page(source).find(".//main"))


def classed(element, name):
    return [words(found) for found in element.find_class(name)]


def sheet_of(manifest, student):
    return next(sheet for sheet in manifest.sheets if sheet.owner.id == student)


def right_answers(sheet):
    """By label, with options by letter, as the HTML sheet saves them."""
    answers = {}
    for number, variant in enumerate(sheet.variants, 1):
        for letter, key in zip(ascii_lowercase, variant.keys, strict=False):
            true = key.answer.split()
            letters = [chr(ord("A") + at) for at, name in enumerate(key.options) if name in true]
            answers[f"{number}{letter}"] = ", ".join(letters) or key.answer
    return answers


def with_another_key(sheet):
    def other(key):
        if key.options:
            return replace(key, answer=next(o for o in key.options if o not in key.answer.split()))
        if key.low:
            return replace(key, answer="7.77", low="7.76", high="7.78", mistakes=(), imprecise=())
        return key

    def rekeyed(variant):
        values = variant.values | {key.id: "7.77" for key in variant.keys if key.low}
        return replace(variant, case="another", keys=tuple(map(other, variant.keys)), values=values)

    return replace(sheet, variants=list(map(rekeyed, sheet.variants)))


def table(rows):
    """Responses, from each student's answers by label."""
    labels = list(dict.fromkeys(label for answers in rows.values() for label in answers))
    lines = [["student", *labels]]
    lines += [[s, *(answers.get(label, "") for label in labels)] for s, answers in rows.items()]
    quoted = (['"' + cell.replace('"', '""') + '"' for cell in line] for line in lines)
    return "".join(",".join(line) + "\n" for line in quoted)
