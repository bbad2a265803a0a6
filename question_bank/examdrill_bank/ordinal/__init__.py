TITLE = "Ordered targets"
WORDS = ("ordered logit", "proportional odds", "polr")
POSITION = 3
ORDER = ("level-error", "ordered-logit", "above-k", "ordinal-model-choice")
