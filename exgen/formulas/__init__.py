"""The tree in which a formula is written once, and its values and notation."""

import sys

DEEPEST = 1000  # operations one inside another, through steps too

# Whatever walks a formula takes a few of Python's frames for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 8 * DEEPEST))
