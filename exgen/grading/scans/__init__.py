"""From scanned paper to submissions. `vision/` alone needs the extra `[scan]`."""
