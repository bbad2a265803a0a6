TITLE = "Time series"
POSITION = 12
ORDER = ("random-walk", "autocorrelation", "ar1-forecast", "smoothing", "arch-volatility")
