TITLE = "Scores, cutoffs and rankings"
WORDS = ("threshold", "ranking", "classification rule")
POSITION = 1
ORDER = (
    "count-outcomes",
    "rescale-cutoff",
    "tie-at-cutoff",
    "compare-rankings",
    "move-cutoff",
    "cutoff-range",
    "transform-scores",
    "trace-code",
    "rank-or-label",
)
