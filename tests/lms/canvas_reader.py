"""A Canvas package read by Canvas's rules, which ignore most of the scoring in the file."""

from fractions import Fraction
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from lxml import etree


class Item(NamedTuple):
    ident: str
    kind: str
    text: str
    solution: str
    ranges: list[tuple[str, str]]
    labels: dict[str, dict[str, bool]]  # by response, then text: whether it is right

    def share(self, responses):
        """One response for each box: its text, or the letters chosen in a native list."""
        if self.kind == "numerical_question":
            value = responses[0] and round(Fraction(responses[0]), 4)
            return value != "" and any(Fraction(a) <= value <= Fraction(b) for a, b in self.ranges)
        boxes = list(zip(self.labels.values(), responses, strict=True))
        if self.kind == "fill_in_multiple_blanks_question":
            right = (text.strip().lower() in map(str.lower, labels) for labels, text in boxes)
            return Fraction(sum(right), len(boxes))
        chosen = [ok for labels, letters in boxes for t, ok in labels.items() if t[0] in letters]
        lost = chosen.count(False) if self.kind == "multiple_answers_question" else 0
        most = sum(sum(labels.values()) for labels in self.labels.values())
        return Fraction(max(0, chosen.count(True) - lost), most)


class Group(NamedTuple):
    ident: str
    picks: int
    points: Fraction
    items: list[Item]


def parsed(content):
    root = etree.fromstring(content)
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname
    etree.cleanup_namespaces(root)
    return root


class Package:
    def __init__(self, content):
        with ZipFile(BytesIO(content)) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.listing = parsed(self.files["imsmanifest.xml"])
        (path,) = self.listing.xpath("//resource[@type='imsqti_xmlv1p2']/file/@href")
        self.questions = parsed(self.files[path])
        self.ident = self.questions.find("assessment").get("ident")
        self.settings = parsed(self.files[f"{self.ident}/assessment_meta.xml"])
        self.groups = [
            Group(
                section.get("ident"),
                int(section.findtext(".//selection_number")),
                Fraction(section.findtext(".//points_per_item")),
                [_item(item) for item in section.iterfind("item")],
            )
            for section in self.questions.iterfind("assessment/section/section")
        ]
        self.items = [item for group in self.groups for item in group.items]


def _item(item):
    kind = item.findtext(".//qtimetadatafield[fieldlabel='question_type']/fieldentry")
    scoring = "[setvar/@action='Add']" if "dropdowns" in kind else "[setvar]"
    right = item.xpath(f".//respcondition{scoring}//varequal[not(parent::not)]/text()")
    return Item(
        item.get("ident"),
        kind,
        item.findtext("presentation/material/mattext"),
        item.findtext("itemfeedback[@ident='general_fb']//mattext"),
        [(test.text, test.getnext().text) for test in item.iter("vargte")],
        {
            response.get("ident"): {
                label.findtext(".//mattext"): "blanks" in kind or label.get("ident") in right
                for label in response.iter("response_label")
            }
            for response in item.iter("response_lid")
        },
    )


def migrated_groups(folder):
    """The same, from the QTI 2.1 that the first stage of Canvas's importer writes."""
    (test,) = (folder / "assessmentTests").iterdir()
    return [
        Group(
            section.get("identifier"),
            int(section.find("selection").get("select")),
            Fraction(section.findtext(".//points_per_item")),
            [
                _migrated_item(parsed((test.parent / reference.get("href")).read_bytes()))
                for reference in section.iterfind("assessmentItemRef")
            ],
        )
        for section in parsed(test.read_bytes()).iterfind(".//assessmentSection/assessmentSection")
    ]


def _migrated_item(item):
    kind = item.find(".//instructureField[@name='question_type']").get("value")
    scoring = "setOutcomeValue[@identifier='SCORE']" + ("/sum" if "dropdowns" in kind else "")
    right = item.xpath(f".//responseIf[{scoring}]//baseValue[not(ancestor::not)]/text()")
    lows, highs = (
        item.xpath(f".//and/customOperator[@class='{name}']/baseValue/text()")
        for name in ("vargte", "varlte")
    )
    return Item(
        item.get("identifier"),
        kind,
        item.findtext("itemBody/div") or item.findtext("itemBody//prompt/div"),
        item.findtext("modalFeedback[@identifier='general_fb']/div"),
        list(zip(lows, highs, strict=True)),
        {
            interaction.get("responseIdentifier"): {
                choice.findtext("div"): "blanks" in kind or choice.get("identifier") in right
                for choice in interaction.iter("simpleChoice")
            }
            for interaction in item.iter("choiceInteraction")
        },
    )
