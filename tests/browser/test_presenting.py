"""A presenter's story, the first screen of each page, and what can be taken away."""

from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from lungrisk.reports.models import bundle_report
from lungrisk.reports.page import to_html
from tests.browser.harness import button, example, settle
from tests.test_reports import MARKUP, marked_up_bundle


def test_the_story_has_five_screens_that_fit_and_lead_to_their_pages(visit):
    page = visit("overview")
    page.set_viewport_size({"width": 1280, "height": 720})
    titles = [
        "A patient assessed",
        "How the stack works",
        "How 99.9% becomes 89%",
        "real patients",
        "mortality is high",
    ]
    for title in titles:
        expect(page.get_by_role("heading", name=title)).to_be_visible()
        settle(page)
        expect(page.get_by_role("tabpanel").get_by_role("link")).to_be_in_viewport(ratio=1)
        if title != titles[-1]:
            button(page, "Next").click()
    page.get_by_role("tab", name="3. Leakage").click()
    page.get_by_role("link", name="See it for any model").click()
    expect(page.get_by_role("heading", name="What leakage adds")).to_be_visible()
    page.go_back()
    page.get_by_role("tab", name="4. Real patients").click()
    page.get_by_role("link", name="See its model card").click()
    expect(page.get_by_role("tab", name="The nodule stack")).to_be_visible()


@pytest.mark.parametrize(
    "address",
    [
        *(
            f"{name}{cohort}"
            for name in ("explanations", "card", "comparison")
            for cohort in ("", "?cohort=nodules")
        ),
        "county",
        "ct",
    ],
)
def test_a_pages_main_chart_is_within_the_first_screen(visit, address):
    page = visit(address)
    page.set_viewport_size({"width": 1280, "height": 720})
    settle(page)
    main = (
        page.locator("[data-testid=stImage] img").last
        if address == "ct"
        else page.locator(".js-plotly-plot").first
    )
    expect(main).to_be_in_viewport(ratio=0.99)
    assert page.get_by_role("tab").count() <= 6


def saved(page, kind):
    with page.expect_download() as download:
        page.locator(".save button", has_text=kind).first.click()
    return download.value


@pytest.mark.parametrize(
    ("address", "words"), [("comparison", "Naive Bayes"), ("county", "Predicted rate"), ("", "Wheeze")]
)
def test_a_chart_saves_as_svg_and_png(visit, address, words):
    page = visit(address)
    if not address:
        example(page, "Smoker with a cough")
    page.locator(".main-svg, .bars").filter(visible=True).first.wait_for()
    assert words in " ".join(ElementTree.parse(saved(page, "SVG").path()).getroot().itertext())
    with Image.open(saved(page, "PNG").path()) as image:
        assert image.format == "PNG" and image.width > 1400 and len(image.getcolors(1 << 20)) > 50


def opened_offline(browser, path):
    page, requests = browser.new_context(offline=True).new_page(), []
    page.on("request", lambda request: request.url.startswith("http") and requests.append(request.url))
    page.on("pageerror", requests.append)
    page.goto(path.as_uri())
    expect(page.locator("figure .js-plotly-plot")).to_have_count(page.locator("figure").count())
    assert not requests
    return page


@pytest.mark.parametrize("address", ["comparison", "card", "county", "ct"])
def test_a_pages_report_opens_offline_and_prints(visit, browser, tmp_path, address):
    page = visit(address)
    with page.expect_download() as download:
        button(page, "Report").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    report = opened_offline(browser, path)
    expect(report.get_by_role("heading", name="Table 1")).to_be_visible()
    if address == "county":
        expect(report.locator(".choroplethlocation")).to_have_count(2 * 3107)
    assert report.evaluate(
        "[...document.querySelectorAll('table')].every((table) => table.offsetWidth <= 961)"
    )
    report.context.close()


def test_a_users_label_is_text_in_a_report(browser, tmp_path):
    (path := tmp_path / "report.html").write_bytes(to_html(bundle_report(marked_up_bundle())))
    report = opened_offline(browser, path)
    expect(report.locator(".ytick", has_text=MARKUP).first).to_be_visible()
    expect(report.get_by_role("cell", name=MARKUP).first).to_be_visible()
    assert report.locator("main :is(a, i)").count() == 0
    report.context.close()


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Cook County, Ill", "Cook, IL"),
        ("Kentucky", ", KY"),
        ("17031", "Cook, IL"),
        ("Dona Ana", "Doña Ana, NM"),
    ],
)
def test_a_county_is_found_however_it_is_written(visit, typed, found):
    page = visit("county?county_tab=County+by+county")
    box = page.get_by_role("combobox", name="First county")
    box.click()
    box.fill(typed)
    page.get_by_role("option").first.click()
    expect(page.get_by_role("heading", name=found)).to_be_in_viewport()
