TITLE = "Making features"
POSITION = 10
ORDER = ("combine-levels", "numeric-or-factor", "nonlinear-terms", "transform-target")
