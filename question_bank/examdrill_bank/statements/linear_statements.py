from examdrill_bank.statements._statements import Statements


class LinearStatements(Statements):
    """Judge three statements on the linear model's assumptions, penalties and nearest neighbors."""

    title = "Statements about regression"
    serves = ("srm.2.1", "srm.2.7")
    pool_name = "linear"
