"""An author's image, made anew from its pixels: no script, link or hidden note survives."""

import hashlib
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, cast

from exgen.errors import ExgenError

LARGEST_FILE, LARGEST_KEPT, MOST_PIXELS = 10_000_000, 300_000, 50_000_000
POINTS_A_CM = 72 / 2.54
WIDEST, TALLEST = 15 * POINTS_A_CM, 18 * POINTS_A_CM
_PIXELS_A_POINT = 3, 2  # the second is tried where the first makes too large a file


class Frozen(NamedTuple):
    name: str  # says nothing of what it shows
    content: str  # in base 64
    width: float  # in points
    height: float


def frozen(file: Path, width: float | None) -> Frozen:
    from PIL import Image, ImageOps

    if not file.is_file():
        raise ExgenError(f"there is no image {file}. Give its path from the exercise's folder.")
    if file.stat().st_size > LARGEST_FILE:
        raise ExgenError(f"{file.name} is over {LARGEST_FILE // 10**6} MB. Save a smaller copy.")
    vector = file.suffix.lower() == ".svg"
    try:
        source = BytesIO(_rendered(file) if vector else file.read_bytes())
        opened = Image.open(source, formats=["PNG", "JPEG"])
        if opened.width * opened.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        upright = ImageOps.exif_transpose(opened)
        if upright.mode.startswith("I"):  # 16 bits of grey
            upright = upright.point(lambda level: level / 257)
        pixels = upright.convert("RGBA")
    except Image.DecompressionBombError:
        raise ExgenError(
            f"{file.name} has over {MOST_PIXELS // 10**6} million pixels. Save a smaller copy."
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise ExgenError(
            f"{file.name} cannot be read as PNG, JPEG or SVG. Save it as one of those."
        ) from None
    white = Image.new("RGB", pixels.size, "white")
    white.paste(pixels, mask=pixels)
    shape = white.height / white.width
    wide = min(width * POINTS_A_CM if width else 8 * POINTS_A_CM, WIDEST, TALLEST / shape)
    ending = "png" if opened.format == "PNG" else "jpeg"
    for density in _PIXELS_A_POINT:
        white.thumbnail((round(wide * density), round(wide * shape * density) + 1))
        white.save(saved := BytesIO(), ending, quality=85)
        if len(content := saved.getvalue()) <= LARGEST_KEPT:
            name = f"image-{hashlib.sha256(content).hexdigest()[:16]}.{ending}"
            return Frozen(name, b64encode(content).decode(), round(wide, 1), round(wide * shape, 1))
    raise ExgenError(
        f"{file.name} takes {len(content) // 1000} kB at this size, and the limit is "
        f"{LARGEST_KEPT // 1000}. Give a smaller width=, or save a photograph as JPEG."
    )


def _rendered(file: Path) -> bytes:
    """With the engine's own fonts alone, so that it is the same on every machine."""
    import typst
    from lxml import etree

    root = etree.fromstring(file.read_bytes())
    for element in root.iter(etree.Element):
        tag = etree.QName(element).localname
        link = element.get("href") or element.get("{http://www.w3.org/1999/xlink}href") or "#"
        if tag != "a" and not link.startswith(("#", "data:")):
            raise ExgenError(f"{file.name} links to another file. Embed that, or save it as PNG.")
        if tag == "foreignObject":
            raise ExgenError(f"{file.name} holds HTML, which cannot be printed. Save it as PNG.")
    page = (
        "#set page(width: auto, height: auto, margin: 0pt)\n"
        '#context { let (width, height) = measure(image("it.svg"))\n'
        'image("it.svg", width: width / calc.max(width, height) * 1500pt) }'
    )
    compiler = typst.Compiler(font_paths=typst.Fonts(include_system_fonts=False))
    try:
        files: Any = {"main.typ": page.encode(), "it.svg": etree.tostring(root)}
        return cast(bytes, compiler.compile(files, format="png", ppi=72))
    except typst.TypstError as error:
        raise ValueError from error
