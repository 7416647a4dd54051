"""A small image that stands in a text. It travels there as a Markdown image that holds its data."""

import hashlib
import re
from base64 import b64decode
from functools import lru_cache
from typing import NamedTuple

DATA_URL = re.compile(r"data:image/(?:png|jpeg);base64,[A-Za-z0-9+/]+=*")


class Icon(NamedTuple):
    url: str
    alt: str
    width: float  # in points
    height: float

    @property
    def markdown(self) -> str:
        alt = re.sub(r"[^\w ,.]|_", lambda mark: f"&#{ord(mark[0])};", self.alt)
        return f'![{alt}]({self.url} "{self.width}x{self.height}")'


@lru_cache(maxsize=1024)
def icon_name(url: str) -> str:
    """Its file's, which says nothing of what it shows."""
    ending = url.partition(";")[0].rpartition("/")[2]
    return f"icon-{hashlib.sha256(url.encode()).hexdigest()[:16]}.{ending}"


def icon_content(url: str) -> bytes:
    return b64decode(url.partition(",")[2])
