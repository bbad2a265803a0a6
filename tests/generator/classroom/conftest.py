import pytest

from tests.support import make, posed_file


@pytest.fixture
def sheet():
    """Its parts are 1a ranking A > B, 1b cases none, and 1c the number 0.20, at a mark each."""
    given = posed_file(scores={"A": "0.9", "B": "0.6"}, factor="0.4", cutoff="0.50")
    return make("set", "rescale-cutoff", "--given", given, "-f", "html")["sheets"][0]["id"]
