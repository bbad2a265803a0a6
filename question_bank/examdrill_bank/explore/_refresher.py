from examdrill.author import Block, Bullets, Heading

BLOCKS: list[Block] = [
    Bullets(
        (
            "**Skew** is named for the long tail, which pulls the mean past the median. A log "
            "pulls in a right tail but needs values above 0; a square root allows 0. Look for a "
            "spike at 0, a pile at a cap and a second peak.",
            "A **boxplot** shows the quartiles and the median. Its fences are 1.5 interquartile "
            "ranges beyond the box, and each whisker ends at the last value within them. A useful "
            "factor moves the boxes apart, for many rows.",
            "**Audit** each column against its dictionary: codes such as 999, impossible values, "
            "levels spelled two ways, labels stored as numbers, ids and constants.",
            "If the target differs where a value is **missing**, keep that signal with a flag or "
            "an Unknown level. If not, drop a few rows or a nearly empty column, or fill in.",
            "**Correlation** measures only straight lines. Predictors with $r$ near 1 or -1 make "
            "a GLM's coefficients unstable (for two, the variance inflation factor is "
            "$1 / (1 - r^2)$); in a tree, one stands in for the other.",
            "In an **interaction**, one predictor's effect depends on another. Compare differences "
            "for an identity link, and ratios for a log link.",
            "**Granularity** is what one row stands for: bring tables to one level before a join. "
            "Leave out periods that are incomplete or unlike the future.",
            "A **stratified** sample keeps each group's share. Oversample or undersample only the "
            "training set, after the split, and correct the predicted odds.",
            "A sound **chart** compares rates where groups differ in size, starts its bars at 0, "
            "and joins points only along an ordered scale.",
        )
    ),
    Heading("Traps"),
    Bullets(
        (
            "An outlier need not be an error, and a wide box does not mean many rows.",
            "A high correlation with the target is welcome, and $r = 0$ can hide a curve.",
            "Predictors that go together need not interact.",
            "A join to a finer table repeats each total of the coarser one.",
        )
    ),
]
