"""In Chromium, with axe on every screen that needs no sitting."""

from datetime import date, timedelta
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from examdrill.bank.discovery import Topic
from examdrill.model.problem import Article
from examdrill.study.progress import plan as plans
from examdrill.web.screens import home
from tests.generator.web.studying import practise, sit_a_mock
from tests.support import drawn, pdf_pages


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def heading(page):
    return expect(page.get_by_role("heading", level=1))


def sent_by(page, button):
    """The fields of each request that the button sends to start a sitting, which stops there."""
    sent = []

    def note(route):
        sent.append(parse_qs(route.request.post_data))
        route.fulfill(status=204)

    page.route("**/sittings", note)
    with page.expect_response("**/sittings"):
        button.dblclick()
    page.evaluate("fetch('/alive').then(response => response.status)")
    page.unroute("**/sittings")
    return sent


def test_a_newcomer_makes_a_plan_by_keyboard_alone(page, accessible):
    heading(page).to_have_text("Which exam, and when?")
    accessible(page)
    for key in ("Tab", "Enter", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    page.get_by_label("Its date").fill(str(date.today() + timedelta(20)))
    page.keyboard.press("Enter")
    heading(page).to_have_text("Exam SRM is in 20 days")
    follow(page, "Change the plan")
    expect(page.get_by_role("radio", name="Exam SRM")).to_be_checked()
    page.get_by_role("button", name="End the plan").click()
    heading(page).to_have_text("Today’s practice")
    assert not plans.plan_path().exists()


def test_the_question_can_be_skipped_and_is_not_asked_again(page):
    page.get_by_role("button", name="Go on without one").click()
    heading(page).to_have_text("Today’s practice")
    follow(page, "Today")
    heading(page).to_have_text("Today’s practice")


def test_a_search_leads_to_a_refresher_and_a_double_click_starts_one_drill(page, accessible):
    follow(page, "Topics")
    accessible(page)
    page.get_by_role("searchbox").fill("logistic")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Refreshers")).to_be_visible()
    accessible(page)
    follow(page, "Generalized linear models")
    expect(page.locator("math").first).to_be_visible()
    accessible(page)
    drill = page.get_by_role("button", name="Drill: Reading a logistic regression")
    assert sent_by(page, drill) == [{"what": ["odds-ratio"], "count": ["3"]}]
    follow(page, "Topics")
    follow(page, "Exam PA")
    page.locator("summary").first.click()
    accessible(page)
    assert sent_by(page, page.get_by_role("button", name="Sit a mock")) == [{"mock": ["pa"]}]


def test_a_history_is_charted_in_the_dark(page, site, accessible, monkeypatch):
    monkeypatch.setattr(home, "_ROWS_AT_ONCE", 0)
    plans.save(plans.Plan("pa"), plans.plan_path())
    problem = practise(site.store, "ridge-lasso", days_ago=9, wrong=True, level="hard")
    sit_a_mock(site.store, right=3)
    practise(site.store, "odds-ratio", end=False)
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.get_by_role("heading", name="Readiness for Exam PA")).to_be_visible()
    accessible(page)
    for name in ("Progress", "Mistakes", "Missed", "Writing"):
        follow(page, name)
        page.wait_for_load_state()
        page.locator("details:last-of-type").evaluate_all("all => all.forEach(d => d.open = true)")
        accessible(page)
    again = page.get_by_role("button", name="Try again").first
    assert sent_by(page, again) == [{"what": [problem.code], "written": ["1"]}]


def test_a_worksheet_is_put_right_made_and_downloaded(page, accessible):
    follow(page, "Worksheets")
    page.get_by_label("Time series").check()
    page.get_by_label("Length", exact=True).fill("two")
    page.keyboard.press("Enter")
    expect(page.get_by_text("must be a number")).to_be_focused()
    accessible(page)
    page.get_by_label("Length", exact=True).fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("2 problems and")).to_be_visible()
    accessible(page)
    sheet = page.locator(".kicker").text_content()
    for name in ("Worksheet", "Solutions"):
        with page.expect_download() as download:
            follow(page, f"{name} as PDF")
        assert download.value.suggested_filename == f"{name.lower()}-{sheet.split()[1]}.pdf"
        assert sheet in pdf_pages(download.value.path())[0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_plots_are_drawn_in_the_pages_own_colours(page, monkeypatch, scheme):
    questions = ("split-boxplots", "read-histogram", "tree-prediction", "residual-plots")
    blocks = [block for question in questions for block in drawn(question, 1)[-1].stem]
    monkeypatch.setattr(Topic, "refresher", lambda _: Article("Plots", blocks))
    page.emulate_media(color_scheme=scheme)
    page.goto("/topics/glm")
    colours = page.locator("figure svg :not(g)").evaluate_all(
        "all => all.map(each => getComputedStyle(each)).flatMap(each => [each.fill, each.stroke])"
    )
    assert page.evaluate("getComputedStyle(document.body).color") in colours
    assert not {"rgb(0, 0, 0)", "rgb(255, 255, 255)"} & set(colours)
