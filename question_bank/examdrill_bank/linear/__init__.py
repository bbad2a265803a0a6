TITLE = "Linear regression"
POSITION = 11
ORDER = (
    "least-squares-line",
    "coefficient-test",
    "anova-table",
    "partial-f",
    "prediction-interval",
    "leverage-influence",
    "collinearity-vif",
    "subset-criteria",
)
