"""A researcher's runs are never lost, and what she downloads says what it is."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from lungrisk.research.run import Run, shipped_run
from tests.browser.harness import button, field, go_to, pick, settle

_SLOW = 180_000


def start(page, folds, fresh=False):
    button(page, "New run").click()
    page.get_by_role("spinbutton", name="Folds").fill(str(folds))
    page.keyboard.press("Enter")
    settle(page)
    if fresh:
        page.get_by_text("Every model").click()
        settle(page)
    page.locator(".st-key-start button").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(button(page, "Cancel")).to_be_visible()


def status(page):
    return page.get_by_text(" rows of ").first


def open_saved(page, content):
    button(page, "Save or open").click()
    saved = {"name": "run.zip", "mimeType": "application/zip", "buffer": content}
    page.locator("input[type=file][accept*=zip]").set_input_files(saved)
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.fixture(scope="module")
def saved():
    return shipped_run().without_rows().archive.to_bytes()


def test_a_researcher_exports_the_evidence_and_her_choices_hold(visit):
    page = visit("comparison")
    pick(page, "Metric", "Accuracy")
    page.get_by_role("tab", name="One model").click()
    pick(page, "Variant", "Balanced")
    pick(page, "Model", "Random forest")
    page.get_by_role("tab", name="Significance").click()
    expect(page.get_by_text("cannot be told apart from Logistic regression").first).to_be_visible()
    page.get_by_role("tab", name="One model").click()
    expect(page.get_by_role("heading", name="Accuracy in each fold")).to_be_visible()
    with page.expect_download() as download:
        page.locator(".st-key-csv_folds button").click()
    assert download.value.suggested_filename == "folds-rf-balanced-honest.csv"
    assert pd.read_csv(download.value.path()).iloc[0, :3].tolist() == ["rf", "balanced", "honest"]


def test_a_run_outlasts_a_reload_on_another_page_and_a_cancelled_successor(visit):
    page = visit()
    field(page, "age").fill("71")
    expect(page.locator(".plan")).to_be_visible()
    go_to(page, "Research", "Model comparison")
    start(page, 3)
    go_to(page, "Clinic", "Patient")
    expect(field(page, "age")).to_have_value("71")
    page.reload()
    go_to(page, "Research", "Model comparison")
    expect(status(page)).to_contain_text("Your run", timeout=_SLOW)
    expect(status(page)).to_contain_text("in 3 folds")
    expect(visit("comparison").get_by_text("The shipped run:")).to_be_visible()

    start(page, 7, fresh=True)
    button(page, "Cancel").click()
    expect(page.get_by_text("The run was cancelled.")).to_be_visible()
    page.reload()
    expect(status(page)).to_contain_text("in 3 folds")
    button(page, "Save or open").click()
    with page.expect_download() as download:
        button(page, "Save the run shown").click()
    assert Run.load(download.value.path()).settings.folds == 3


def test_opening_a_saved_run_leaves_one_that_is_going_and_both_are_listed(visit, saved):
    page = visit("comparison")
    start(page, 4)
    open_saved(page, saved)
    expect(status(page)).to_contain_text("in 10 folds")
    expect(button(page, "Cancel")).to_have_count(0, timeout=_SLOW)
    pick(page, "Your runs", "1. Survey, 6 models, 4 folds")
    expect(status(page)).to_contain_text("in 4 folds")
    page.get_by_role("radio", name="Survey").click()
    expect(status(page)).to_contain_text("The shipped run")
    page.reload()
    expect(status(page)).to_contain_text("The shipped run")


def test_after_a_reload_the_form_has_her_cohort_and_her_settings(visit):
    page = visit("cohort")
    button(page, "Compare models").click()
    expect(page.locator(".st-key-start button")).to_contain_text("Run on the invented example (4,000 rows)")
    for variant in ("Balanced", "Upsampled"):
        page.get_by_role("dialog").get_by_text(variant, exact=True).click()
        settle(page)
    page.get_by_role("spinbutton", name="Folds").fill("3")
    page.keyboard.press("Enter")
    settle(page)
    page.locator(".st-key-start button").click()
    expect(status(page)).to_contain_text("4,000 rows of a cohort", timeout=_SLOW)
    page.reload()
    button(page, "New run").click()
    expect(page.get_by_role("spinbutton", name="Folds")).to_have_value("3")
    expect(page.locator(".st-key-start button")).to_contain_text(
        "Run on the cohort of the run shown (4,000 rows)"
    )
    page.locator(".st-key-start button").click()
    expect(status(page)).to_contain_text("(0 new fits): 7 models on 4,000 rows", timeout=_SLOW)


def test_two_tabs_share_their_runs_and_a_guest_cannot_cancel_one(visit, saved):
    page = visit("comparison")
    (second := page.context.new_page()).goto(page.url)
    open_saved(page, saved)
    start(second, 6, fresh=True)
    guest = visit(f"comparison?{second.url.partition('?')[2]}")
    expect(guest.get_by_role("progressbar")).to_be_visible()
    expect(button(guest, "Cancel")).to_have_count(0)
    page.reload()
    expect(status(page)).to_contain_text("Your run")
    button(page, "Cancel").click()
    expect(second.get_by_text("The run was cancelled.")).to_be_visible()
