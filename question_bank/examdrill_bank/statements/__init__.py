TITLE = "True or false"
POSITION = 13
ORDER = ("learning-statements", "linear-statements", "tree-statements", "unsupervised-statements")
