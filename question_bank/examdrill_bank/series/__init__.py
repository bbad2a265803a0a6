TITLE = "Time series"
WORDS = ("forecast", "AR", "ARCH", "GARCH", "autoregression", "stationarity", "white noise")
POSITION = 12
ORDER = ("random-walk", "autocorrelation", "ar1-forecast", "smoothing", "arch-volatility")
