"""One line of writing to text, by the model in rapidocr's wheel.

The model is opened directly, and rapidocr never imported, since that could download others.
"""

import os
import threading
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from exgen.errors import ExgenError
from exgen.grading.scans.vision.alignment import Pixels

_MODEL = Path(str(distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")))
_HEIGHT = 48
_WIDEST = 960
_STRETCH = 1.35  # so that narrow digits side by side stay apart
# What the model, which knows every script, may call a handwritten digit or sign.
_LOOKALIKES = {"0": "OoD〇○", "1": "lI|/丨", "2": "Zz", "5": "Ss", "6": "b", "9": "gq"}
_LOOKALIKES |= {"-": "一—–−_~", ".": "·。、", ",": "，"}
_loading = threading.Lock()


class Transcript(NamedTuple):
    text: str
    confidence: float  # of its least certain character


def recognise(dark: Pixels, alphabet: str, margin: float) -> Transcript:
    """`dark` is cropped to the ink. `margin` is a share of its height."""
    pad = round(margin * len(dark))
    padded = np.pad(1 - dark, ((pad, pad), (len(dark) // 3,) * 2), constant_values=1)
    width = int(np.clip(_STRETCH * _HEIGHT * padded.shape[1] / len(padded), _HEIGHT, _WIDEST))
    line = cv2.resize(padded, (width, _HEIGHT), interpolation=cv2.INTER_AREA)
    with _loading:
        session, _ = _model()
    (scores,) = session.run(None, {"x": np.tile(2 * line - 1, (1, 3, 1, 1)).astype(np.float32)})
    chances = np.stack([scores[0][:, own].sum(axis=1) for own in _columns(alphabet)], axis=1)
    best = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(chances.max(axis=1), starts)
    kept = best[starts] > 0
    text = "".join(alphabet[at - 1] for at in best[starts][kept])
    return Transcript(text, float(min(peaks[kept], default=0)))


@cache
def _columns(alphabet: str) -> list[list[int]]:
    """The model's outputs for no character, and then for each of the alphabet."""
    index = _model()[1]
    alike = (c + "".join(o for o in _LOOKALIKES.get(c, "") if o not in alphabet) for c in alphabet)
    nothing = [0] if " " in alphabet else [0, index[" "]]
    return [nothing, *([index[c] for c in own if c in index] for own in alike)]


@cache
def _model() -> tuple[Any, dict[str, int]]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    if not _MODEL.exists():
        raise ExgenError("rapidocr has no model for reading. Install exgen's [scan] extra again.")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages are read side by side
    session = onnxruntime.InferenceSession(str(_MODEL), options, ["CPUExecutionProvider"])
    characters = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    return session, {character: at for at, character in enumerate([*characters, " "], 1)}
