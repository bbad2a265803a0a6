TITLE = "Ordered targets"
POSITION = 3
ORDER = ("level-error", "ordered-logit", "above-k", "ordinal-model-choice")
