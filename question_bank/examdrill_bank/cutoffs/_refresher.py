from examdrill.author import Block, Bullets, Heading, table

BLOCKS: list[Block] = [
    r"A model gives each case a **score** $s$. The order of the scores is its **ranking**. A "
    r"**cutoff** $c$ turns a score into a **label**: here, flag the case if $s \ge c$.",
    table(
        ["", "Flagged", "Not flagged"],
        [
            ["Actually positive", "true positive (TP)", "false negative (FN)"],
            ["Actually negative", "false positive (FP)", "true negative (TN)"],
        ],
    ),
    Heading("What changes what"),
    Bullets(
        (
            "A higher cutoff can only remove flags. Sensitivity, TP/(TP + FN), cannot rise, and "
            "specificity, TN/(TN + FP), cannot fall. Precision, TP/(TP + FP), can go either way. "
            "The ranking stays, and so does AUC: the chance that a random positive outscores a "
            "random negative.",
            r"A strictly rising $g$, such as the sigmoid from margin to probability, keeps the "
            r"ranking and AUC, and the rule becomes $g(s) \ge g(c)$. A strictly falling $g$ "
            r"reverses it: $g(s) \le g(c)$. A cap makes ties; a turn within the scores' range "
            "breaks the order.",
            "If $u$ is the highest unflagged score and $v$ the lowest flagged, every cutoff in "
            "$(u, v]$ gives the same labels. For the rule $s > c$, it is $[u, v)$.",
            "A queue needs a ranking: use AUC, or precision in the top $k$ if there are just $k$ "
            "places. A fixed cutoff needs labels: use a rate from the four counts.",
        )
    ),
    Heading("Traps"),
    Bullets(
        (
            "The same ranking need not give the same labels, nor the reverse.",
            "When the scores are rescaled, the cutoff must go with them.",
            "A retrained model has its own scale: old scores and cutoffs do not carry over.",
            "Read the rule for a score that equals the cutoff. No cutoff splits a tie.",
            "In code, stored labels ignore a later change to the scores or the cutoff.",
        )
    ),
]
