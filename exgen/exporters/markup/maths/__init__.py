"""TeX maths, read strictly and written in other notations."""
