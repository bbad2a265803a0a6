TITLE = "Framing the problem"
WORDS = ("business problem", "leakage", "ethics", "prescriptive", "descriptive")
POSITION = 8
ORDER = ("frame-the-problem", "usable-at-prediction", "critique-assistant")
