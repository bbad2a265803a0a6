import pytest

from examdrill.study.progress.database import default_path
from examdrill.study.progress.store import Store
from examdrill.web.app import create_app
from examdrill.web.desk import Desk
from examdrill.web.gate import Gate
from tests.generator.web.serving import Site
from tests.support import BANK, ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
# A table's corner is rightly empty.
_RUN_AXE = """async () => {
  const rules = {"empty-table-header": {enabled: false}, "target-size": {enabled: true}};
  const found = await axe.run({rules, resultTypes: ["violations"], preload: false});
  return found.violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html}`));
}"""


@pytest.fixture
def client():
    """Flask's test client, let in, for what needs no browser. It has the `desk`."""
    with Store(default_path()) as store:
        gate, desk = Gate(["localhost"], 80), Desk(BANK, store)
        client = create_app(desk, gate).test_client()
        client.get(gate.address("localhost"))
        client.desk = desk
        yield client


@pytest.fixture
def site():
    site = Site()
    yield site
    site.stop()


@pytest.fixture
def page(browser, site):
    """A tab at the first page. A script's error, or a breach of the policy, fails the test."""
    context, faults = browser.new_context(base_url=site.root), []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    context.on("request", lambda to: to.url.startswith(site.root) or faults.append(to.url))
    page = context.new_page()
    page.goto(site.address)
    yield page
    context.close()
    assert faults == []


@pytest.fixture
def accessible():
    """Call it with a page: axe finds nothing, and nothing overflows at 390 px.

    Colours are checked in the scheme that the page is in.
    """
    if not AXE.exists():
        pytest.skip("axe-core is not installed; .ci/run has the command")
    source = AXE.read_text("utf-8")

    def check(page):
        page.wait_for_load_state()
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        assert page.evaluate(_RUN_AXE) == []
        size = page.viewport_size
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.set_viewport_size(size)

    return check
