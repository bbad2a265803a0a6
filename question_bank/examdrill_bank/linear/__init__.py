TITLE = "Linear regression"
WORDS = (
    "OLS", "regression", "least squares", "ANOVA", "VIF", "collinearity", "leverage", "t-test",
    "F-test",
)  # fmt: skip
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
