"""Answers to the textbook problem, and edits to `review.csv` as an instructor makes them."""

import csv

from tests.course import read_csv

RIGHT = "0.6,0.19,holds"
UNREADABLE = "0.6,0.19 or 0.2,holds"
WRONG = "0.6,0.5,holds"


def answers(**rows):
    return "student,1a,1b,1c\n" + "".join(f"{student},{row}\n" for student, row in rows.items())


def review(course):
    return read_csv(course.graded / "review.csv")


def save(course, rows, encoding="utf-8", delimiter=","):
    header = list(dict.fromkeys(["student", "part", "points", *(h for row in rows for h in row)]))
    path = course.graded / "review.csv"
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, header, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def decide(course, student, part, **cells):
    """Fill in the last row for this part, or add one."""
    rows = review(course)
    own = [row for row in rows if (row["student"], row["part"]) == (student, part)]
    if not own:
        rows.append({"student": student, "part": part})
    (own or rows)[-1].update(cells)
    save(course, rows)


def totals(course):
    return {student: points for student, (points, _) in course.scores().items()}


def moved(course):
    rows = read_csv(course.graded / "changes.csv")
    return {row["student"]: (row["before"], row["after"], row["reason"]) for row in rows}
