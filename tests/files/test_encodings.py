import pytest
from hypothesis import given
from hypothesis import strategies as st

from exgen.errors import ExgenError
from exgen.files.text import decode
from graders import UnreadableError, read_number
from tests.files.test_tables import CELLS, CLEAN, cells_of, read, seeded
from tests.grading.instructor import review, save


@pytest.mark.parametrize("symbol", "−≈√²é½ρ")
@pytest.mark.parametrize("rows", [0, 3, 20_000])
def test_one_symbol_on_the_last_line_is_utf_8(symbol, rows):
    text = "student,1a\n" + "s0001,0.1224\n" * rows + f"s2,{symbol}0.1224"
    assert decode(text.encode(), "a.csv", pytest.fail) == text


@seeded
@given(st.text(st.characters(min_codepoint=1, exclude_categories=["Cs"])))
def test_valid_utf_8_is_always_utf_8(text):
    assert decode(f"1a\n{text}".encode(), "a.csv", pytest.fail) == f"1a\n{text}"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        (1250, ["Łukasz Żółć", "Małgorzata Przykładowa", "Paweł Wzorcowy"]),
        (1251, ["Анна Образцова", "Иван Примеров"]),
        (1252, ["François Exemplaire-Côté", "Jürgen Beispiel"]),
        (1254, ["Ayşe Örnekoğlu Yılmaz", "Işıl Deneme", "Çağrı Taslak"]),
    ],
)
def test_a_code_page_is_read_and_named_with_a_name_as_read(page, names):
    notes = []
    (table,) = read("\n".join(["student", *names]).encode(f"cp{page}"), warn=notes.append)
    assert cells_of(table) == [(name,) for name in names]
    (note,) = notes
    assert f"Windows-{page}" in note
    assert f"'{names[0]}'" in note
    assert "CSV UTF-8" in note


def test_one_name_is_too_little_to_be_sure_of_so_it_is_shown_as_read():
    notes = []
    first, second = cells_of(*read(CLEAN.encode("cp1252"), warn=notes.append))
    assert (first[::2], second) == (CELLS[0][::2], CELLS[1])
    assert f"'{first[1]}'" in notes[0]


@seeded
@given(
    st.lists(st.sampled_from(["–3", "0.8²", "2×3", "1½", "6÷19", "2·0.5", "–0.19³"]), min_size=1)
)
def test_a_wrong_guess_never_makes_another_number(answers):
    lines = decode("\n".join(answers).encode("cp1252"), "a.csv", print).split("\n")
    for typed, line in zip(answers, lines, strict=True):
        try:
            value = read_number(line)
        except UnreadableError:
            assert line != typed
        else:
            assert value == read_number(typed)


def test_an_assignment_with_one_symbol_and_any_line_ends(course):
    course.set_up(top='course = "Level ≈ 2"')
    course.assignment.write_bytes(course.assignment.read_bytes().replace(b"\n", b"\r"))
    assert course.rebuild().manifest.settings.course == "Level ≈ 2"


def test_a_pasted_space_in_an_assignment_is_pointed_out(course):
    with pytest.raises(ExgenError, match=r"pool =<a special space.*>4"):
        course.build(top="pool =\xa04")


def test_a_review_file_in_a_code_page_gets_the_note(course):
    course.build()
    answers = "student,1a,1b,1c\ns1,1 or 2,,\n"
    course.grade(answers)
    comment = "Dziękuję, proszę podać jedną liczbę"
    save(course, [row | {"comment": comment} for row in review(course)], encoding="cp1250")
    notes = course.grade(answers).notes
    assert any("review.csv: it is not UTF-8" in note for note in notes)
