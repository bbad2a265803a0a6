from examdrill.author import Block, Bullets, Heading

BLOCKS: list[Block] = [
    "A case's score is a margin or a probability; a metric judges a whole model. In scikit-learn, "
    "`.score()` is accuracy for a classifier and $R^2$ for most regressors.",
    Heading("Labels, at one cutoff"),
    Bullets(
        (
            "**Accuracy** is $(TP + TN) / n$; **specificity** is $TN / (TN + FP)$.",
            "**Sensitivity** (recall) is $TP / (TP + FN)$; **precision** is $TP / (TP + FP)$.",
            "**F1**, the harmonic mean of those two, is $2TP / (2TP + FP + FN)$.",
            "**Total cost** adds count times cost over all four cells. If a wrong flag wastes $w$ "
            "and a right one saves $g$ net, flagging **breaks even** at $p = w / (w + g)$.",
        )
    ),
    Heading("Rankings, over all cutoffs"),
    Bullets(
        (
            "The **ROC curve** plots sensitivity against 1 minus specificity.",
            "**AUC**, its area, is the share of positive-negative pairs in which the positive "
            "scores higher. A tie counts half; chance gives 0.5. **Gini** is twice the AUC, minus "
            "1.",
            "**Precision at k** is the share of the top $k$ that are positive. With no ties, "
            "**average precision** is its mean over the ranks of the positives.",
            "**Gain** is the share of all positives in a top slice; **lift** is gain over the "
            "slice's share of the cases.",
        )
    ),
    Heading("Probabilities"),
    Bullets(
        (
            r"A logistic model's **margin** is the log-odds, $m = \ln(p / (1 - p))$. The "
            "**odds** are $e^m$, and $p = e^m / (1 + e^m)$.",
            "A **calibrated** model's probabilities match the observed rates. The **Brier score** "
            r"is the mean of $(p - y)^2$. **Log loss** is minus the mean of $\ln q$, where $q$ is "
            "the probability given to what happened. For both, lower is better.",
        )
    ),
    Heading("Traps"),
    Bullets(
        (
            "Read a matrix's headings: predictions may be in the rows or the columns.",
            "With 5% positives, flagging nobody is 95% accurate. A model that fails to beat "
            "that may still rank well.",
            "Raw scores do not compare between models, or across a retraining.",
            "A strictly increasing change, such as margin to probability, keeps AUC; convert "
            "the cutoff too. Moving a cutoff changes labels, and neither AUC nor calibration.",
        )
    ),
]
