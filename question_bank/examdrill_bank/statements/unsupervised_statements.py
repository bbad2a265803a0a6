from examdrill_bank.statements._statements import Statements


class UnsupervisedStatements(Statements):
    """Judge three statements on principal components and clustering."""

    title = "Statements about unsupervised learning"
    serves = ("srm.5.1", "srm.5.2", "srm.5.3", "srm.5.4")
    pool_name = "unsupervised"
