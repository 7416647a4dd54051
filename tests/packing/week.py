"""A week's homework for a class with twins in name, underscores and other scripts."""

import json
from zipfile import ZipFile

import exgen
from tests.course import ONE_ACTIVE
from tests.web.pages import right_answers, sheet_of

CLASS = [
    ("00417", "Ada Sample", "ada@example.com"),
    ("00418", "Ada Sample", "ada2@example.com"),
    ("b_1", "Ben Place_holder", "ben_p@example.com"),
    ("00420", "Łucja O'Sample", "lucja@example.com"),
    ("学生5", "样本 学生", "five@example.com"),
]
HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


def build(course, students=CLASS, problems=ONE_ACTIVE, top="pool = 1", to="html"):
    course.set_up(problems, top=top)
    course.write("roster.csv", "id,name,email\n" + "".join(f"{','.join(s)}\n" for s in students))
    return course.rebuild(to=to).manifest


def worksheet(course, students=CLASS):
    """The first is participant 11, and comes last."""
    rows = [
        f"Participant {number},{name},{email},No submission,,30.00,Yes,-,-,\n"
        for number, (_, name, email) in enumerate(students, start=11)
    ]
    return course.write("worksheet.csv", HEADER + "".join(reversed(rows)))


def answers_file(manifest, student, **changed):
    """Right, but for `changed`, in which `b` is part 1b."""
    sheet = sheet_of(manifest, student)
    answers = right_answers(sheet) | {f"1{part}": typed for part, typed in changed.items()}
    about = {"student": student, "name": sheet.owner.name, "sheet": sheet.code}
    return json.dumps({"format": 1, "exgen": "answers", **about, "answers": answers})


def grade(course, files, **options):
    with ZipFile(course.folder / "submissions.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return exgen.grade(course.out, course.folder / "submissions.zip", **options)


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
