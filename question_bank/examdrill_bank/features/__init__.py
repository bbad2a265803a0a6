TITLE = "Making features"
WORDS = ("feature engineering", "binning", "polynomial", "factor", "dummy")
POSITION = 10
ORDER = ("combine-levels", "numeric-or-factor", "nonlinear-terms", "transform-target")
