TITLE = "Validation and regularization"
WORDS = (
    "CV", "ridge", "lasso", "elastic net", "regularization", "regularisation",
    "shrinkage", "RMSE", "overfitting",
    "KNN", "nearest neighbours", "nearest neighbors",
)  # fmt: skip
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
