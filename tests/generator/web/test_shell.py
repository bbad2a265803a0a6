from playwright.sync_api import expect


def test_the_secret_leaves_the_address_bar_and_no_script_can_read_it(page, site):
    assert page.url == f"{site.root}/"
    assert page.evaluate("document.cookie") == ""
    assert site.address.rpartition("=")[2] not in page.content()


def test_the_first_tab_stop_skips_to_the_content(page):
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()


def test_the_error_pages_are_accessible(page, accessible):
    page.goto("/nowhere")
    expect(page.get_by_role("heading")).to_have_text("There is no such page")
    accessible(page)
    page.context.clear_cookies()
    page.goto("/")
    expect(page.get_by_role("heading")).to_contain_text("Open the address")
    accessible(page)


def test_a_form_outlives_a_restart_of_the_server(page, site):
    button, alert = page.get_by_role("button", name="Make the plan"), page.get_by_role("alert")
    page.get_by_role("radio", name="Exam PA").check()
    page.get_by_label("Minutes a day").fill("55")
    site.stop()
    button.click()
    expect(alert).to_contain_text("The server has stopped")
    page.get_by_role("link", name="Topics").press("Enter")
    site.start()
    button.click()
    expect(alert).to_contain_text("Open the new address")
    page.context.new_page().goto(site.address)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(alert).to_be_empty()
    button.click()
    expect(page.get_by_text("fits your 55 minutes")).to_be_visible()
