TITLE = "Generalized linear models"
WORDS = (
    "generalized linear model", "generalised linear model",
    "logistic", "logit", "probit", "Poisson", "gamma", "Tweedie",
    "link", "offset", "deviance", "AIC", "BIC", "odds", "stepwise",
)  # fmt: skip
POSITION = 4
ORDER = (
    "log-link-effect",
    "odds-ratio",
    "interaction",
    "offset-or-weight",
    "aic-bic",
    "deviance-test",
    "choose-family-link",
    "exponential-family",
    "binary-links",
    "count-models",
    "residual-plots",
    "glm-residuals",
    "stepwise-output",
    "regularization-path",
)
