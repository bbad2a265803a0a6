from examdrill.author import Block, Bullets, Heading

BLOCKS: list[Block] = [
    "**Descriptive** analytics asks what happened, **predictive** what will happen, and "
    "**prescriptive** which action is best. A numeric target makes a **regression** problem, a "
    "categorical one **classification**, and no target **unsupervised** learning.",
    Heading("Work back from the decision"),
    Bullets(
        (
            "The **target** can be measured, is unknown when the decision is made, and guides it.",
            "One **row** is what one decision is about, whichever way it turned out.",
            "**Success** is a business result against a fair comparison, not effort or fit.",
            "Before building, you need past outcomes, predictors that come in time, someone who "
            "will act, and the right to use the data.",
            "A variable **leaks** if its value in the data is set after the moment of scoring. A "
            "**proxy** reveals a protected characteristic under another name.",
        )
    ),
    Heading("Traps"),
    Bullets(
        (
            "A very strong predictor may be a leak, and so may a field that is overwritten.",
            "Earlier outcomes are history, not leaks. Timing decides, and not the name.",
            "Dropping a protected variable does nothing about its proxies.",
            "An assistant may be right. Check each claim, and quote the evidence.",
            "A client needs a recommendation, in plain words, about this business.",
        )
    ),
]
