"""A presenter's walk: every tab of every page, with no request leaving the server, checked by axe-core."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lungrisk.ui.shell import PAGES
from tests.browser.harness import example, go_to, serve, settle

TITLES = {name: title for section in PAGES.values() for name, title in section.items()}


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], node["html"][:160], node["failureSummary"][:240])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.parametrize("name", TITLES)
def test_every_tab_draws_offline_and_is_accessible(visit, name):
    page, findings = visit(name), []
    expect(page).to_have_title(f"{TITLES[name]} · LungRisk")
    if name == "patient":
        example(page, "Smoker with red flags")
        findings += serious_findings(page)
        example(page, "Well smoker")
        findings += serious_findings(page)
        example(page, "Smoker with a cough")
    for tab in page.get_by_role("tab").all_inner_texts() or [None]:
        if tab:
            page.get_by_role("tab", name=tab, exact=True).click()
        settle(page)
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
        findings += serious_findings(page)
    page.emulate_media(color_scheme="dark")
    page.reload()
    settle(page)
    assert findings + serious_findings(page) == []


def test_the_first_visit_to_a_server_may_be_to_an_inner_page(visit):
    with serve() as fresh:
        page = visit("card", fresh.url)
        expect(page.get_by_text("not a validated medical device")).to_have_count(1)
        go_to(page, "Research", "County mortality")
        expect(page.locator(".choroplethlocation")).to_have_count(3107)


def test_a_county_is_picked_on_the_map(visit):
    page = visit("county")
    page.locator(".choroplethlocation").first.wait_for()
    page.locator(".st-key-map .geo .bg").first.click(force=True)
    expect(page.get_by_role("heading", name="Union, FL")).to_be_visible()
    expect(page.get_by_role("heading", name="Summit, UT")).to_have_count(0)
    expect(page.locator(".st-key-first_county_steps").first).to_be_in_viewport()
