"""From submissions to marks, in stages: matching, marking, review and reports."""
