"""Printed sheets, filled in with a pen that writes plainly."""

import cv2
import numpy as np
import pypdfium2
from PIL import Image

from exgen.model.printed import read_printings

DPI = 200
SCALE = DPI / 72


def printed(build, sheet):
    """The pages of a sheet that have a part on them, from a folder that was built once."""
    pages = next(
        list(printing.values())
        for printing in read_printings(build).values()
        if next(iter(printing.values())).sheet == sheet.code
    )
    with pypdfium2.PdfDocument(build / "handouts" / f"{sheet.stem}.pdf") as pdf:
        return [
            Leaf(page, np.array(pdf[page.number - 1].render(SCALE).to_pil().convert("L")))
            for page in pages
            if any(field.label for field in page.fields)
        ]


class Leaf:
    def __init__(self, page, pixels):
        self.page, self.pixels = page, pixels
        self.fields = {field.label: field for field in page.fields}

    def frame(self, label, option=0):
        return [round(SCALE * length) for length in self.fields[label].frames[option]]

    def stroke(self, *points, grey=30, width=3):
        cv2.polylines(self.pixels, [np.int32(points)], False, grey, width, cv2.LINE_AA)

    def write(self, label, text, indent=25, grey=30):
        left, _, _, bottom = self.frame(label)
        for character in text:
            cv2.putText(self.pixels, character, (left + indent, bottom - 17), 0, 1.3, grey, 2, 16)
            indent += 16 if character in ".," else 31

    def tick(self, label, letter):
        left, top, right, bottom = self.frame(label, ord(letter) - ord("A"))
        self.stroke((left, top), (right, bottom))
        self.stroke((left, bottom), (right, top))

    def fill(self, answers):
        for label in answers.keys() & self.fields.keys():
            if self.fields[label].kind in ("choice", "ticks"):
                for letter in answers[label].split():
                    self.tick(label, letter)
            else:
                self.write(label, answers[label])
        return self


def right_answers(sheet):
    """By label, with options as their letters."""
    return {
        f"{number}{'abcdefghijklmnop'[position]}": " ".join(
            sorted(chr(ord("A") + key.options.index(one)) for one in key.answer.split())
        )
        if key.options
        else key.answer
        for number, variant in enumerate(sheet.variants, 1)
        for position, key in enumerate(variant.keys)
    }


def save(path, pages):
    first, *others = (Image.fromarray(getattr(page, "pixels", page)) for page in pages)
    more = {"save_all": True, "append_images": others} if others else {}
    first.save(path, dpi=(DPI, DPI), **more)
    return path
