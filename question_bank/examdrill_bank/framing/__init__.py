TITLE = "Framing the problem"
POSITION = 8
ORDER = ("frame-the-problem", "usable-at-prediction", "critique-assistant")
