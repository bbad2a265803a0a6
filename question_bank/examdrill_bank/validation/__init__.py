TITLE = "Validation and regularisation"
POSITION = 7
ORDER = (
    "regression-errors",
    "cross-validation",
    "ridge-lasso",
    "bias-variance",
    "loocv",
    "nearest-neighbors",
    "recommend-model",
)
