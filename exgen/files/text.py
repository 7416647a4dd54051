"""Bytes to text, for every file that users save."""

from charset_normalizer import from_bytes

from exgen.errors import ExgenError


def decode(data: bytes, name: str) -> str:
    # No threshold: a short table of names and symbols looks like noise in every encoding.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise ExgenError(f"{name}: this is not readable text. Save it again as UTF-8.")
    return str(match)
