"""Whole sittings in Chromium, with axe on every screen."""

import re

from playwright.sync_api import expect

from examdrill.study.quiz.sitting import Sitting
from tests.generator.study.quiz.learner import DOUBLE, ESSAY, PRODUCT, Clock, behind, deck_of
from tests.generator.web.browsing import begin, part_of


def visit(page, site, *problems, **options):
    sitting = begin(site.store, deck_of(*problems), **options)
    page.goto(f"/sittings/{sitting.id}")
    return sitting


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page):
    return expect(page.get_by_role("heading", level=1))


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def test_every_kind_of_answer_is_given_by_keyboard_alone(page, site, accessible):
    kinds = ("number", "choice", "cases", "counts", "interval", "ranking", "written")
    visit(page, site, [part_of(kind) for kind in kinds])
    announced, focused = expect(page.locator("#announcer")), expect(page.locator(":focus"))
    heading(page).to_be_focused()
    page.keyboard.type("59/100")
    expect(page.get_by_text("Read as 0.59")).to_be_visible()
    keys(page, "Enter")
    announced.to_contain_text("Wrong. You gave 59/100 Adding the factors.")
    keys(page, "Tab", "Tab", "Enter")
    announced.to_have_text("Hint 1 of 2. A first nudge.")
    accessible(page)
    for label, pressed in (
        ("1a", ".37"),
        ("1b", "a"),
        ("1c", ["Space", "Tab", "Tab", "Tab", "Space", "Shift+Tab", "Space"]),
        ("1d", ["1", "Tab", "2", "Tab", "3", "Tab", "4"]),
        ("1e", ["Tab", "1", "Tab", "2", "Tab", "ArrowDown", "Shift+Tab"]),
        ("1f", ["Space", "Tab", "ArrowRight", "Tab", "ArrowRight"]),
    ):
        focused.to_have_attribute("name", f"{label}.0")
        keys(page, *pressed)
        if label == "1c":
            # "None of them" cleared the first tick, and the next cleared it in turn.
            expect(page.locator(".cases :checked")).to_have_count(1)
            keys(page, "Shift+Tab", "Shift+Tab", "Space")
        keys(page, "Enter")
        expect(page.locator(f"#verdict-{label}")).to_contain_text("Right")
    announced.to_have_text("Right. 1 of 1 mark")
    page.keyboard.type("Because.")
    keys(page, "Control+Enter")
    focused.to_contain_text("Weak 0.")
    accessible(page)
    keys(page, "Tab", "Space", "Enter")
    focused.to_have_text("See your result")
    keys(page, "Enter")
    heading(page).to_have_text("7.5 of 9 marks (83%)")
    accessible(page)


def test_a_mock_is_sat_and_reviewed_in_the_dark(page, site, accessible):
    page.emulate_media(color_scheme="dark")
    page.goto("/topics/exam/srm")
    button(page, "Sit a mock").click()
    heading(page).to_have_text("Exam SRM mock")
    accessible(page)
    key = behind(site.desk.sitting(page.url.rpartition("/")[2]))[0].parts[0].part.key
    button(page, "Begin").click()
    heading(page).to_be_focused()
    page.wait_for_load_state()
    keys(page, key)
    expect(button(page, "1 , answered")).to_be_visible()
    button(page, "Flag").click()
    expect(button(page, "Flag")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"3:[23]\d:\d\d"))
    accessible(page)
    page.get_by_text("The chi-square distribution").click()
    button(page, "Next question").dblclick()
    heading(page).to_have_text("Question 2")
    expect(page.locator(".reference [open]")).to_have_count(1)
    page.get_by_text("The chi-square distribution").click()
    page.go_back()
    expect(page.locator(".options :checked")).to_have_value(key)
    button(page, "Hand in").click()
    expect(page.get_by_text("34 questions unanswered")).to_be_visible()
    accessible(page)
    button(page, "Hand in now").click()
    heading(page).to_have_text("1 of 35 marks (3%)")
    accessible(page)
    page.get_by_role("link", name="Go through your misses").click()
    page.get_by_text("The whole solution").click()
    accessible(page)


def test_writing_outlasts_the_server_and_the_time(page, site, accessible):
    kinds = ("cases", "counts", "interval", "ranking")
    sitting = visit(page, site, [ESSAY, *map(part_of, kinds)], exam=True, minutes=5)
    writing = page.locator("textarea")
    writing.fill("Rows")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    page.get_by_label("Upper end").press("Enter")
    expect(page.get_by_text("Saved", exact=True)).to_be_hidden()
    expect(page.get_by_label("Upper end")).to_be_focused()
    accessible(page)
    site.stop()
    writing.fill("Rows of sevens")
    expect(page.get_by_role("alert")).to_contain_text("The server has stopped")
    expect(page.get_by_text("Not saved yet").first).to_be_visible()
    button(page, "Look over, and hand in").click()
    expect(page.locator("#work")).not_to_have_attribute("aria-busy", "true")
    site.start()
    page.context.request.get(site.address)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    page.reload()
    expect(writing).to_have_value("Rows of sevens")

    clock = Clock()
    clock.wait(Sitting.open(sitting.id, site.bank, site.store, clock), 400)
    heading(page).to_have_text("Mark your answer to 1a")
    expect(page.get_by_text("Time is up")).to_be_visible()
    accessible(page)


def test_a_double_click_the_back_button_and_a_second_tab_count_nothing_twice(
    page, site, accessible
):
    visit(page, site, [PRODUCT], [ESSAY, DOUBLE])
    page.get_by_role("textbox").fill("13")
    button(page, "Check").dblclick()
    expect(page.locator("#miss-1a")).to_be_visible()
    page.get_by_role("textbox").fill("42")
    button(page, "Check").click()
    button(page, "Next problem").dblclick()
    page.locator("textarea").fill("From the first tab")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Go on to problem 2").click()
    page.wait_for_url("**/problems/2")
    other = page.context.new_page()
    other.goto(page.url)
    other.locator("textarea").fill("From the second tab")
    expect(other.get_by_text("Saved", exact=True)).to_be_visible()
    page.locator("textarea").fill("From the first tab, and more")
    button(page, "Show both").click()
    expect(page.get_by_text("From the second tab", exact=True)).to_be_visible()
    accessible(page)
    button(page, "See the model answer").click()
    expect(page.get_by_text("Model answer.")).to_be_visible()
    other.locator("textarea").fill("From the second tab, too late")
    heading(other).to_have_text("This sitting has gone on elsewhere")
    expect(other.get_by_text("too late")).to_be_visible()
    accessible(other)
    assert [row.typed for row in site.store.records()] == [
        "13",
        "42",
        "From the first tab, and more",
    ]
