"""Raw data: drawn from a stored model and a seed, and summarised as it is written."""
