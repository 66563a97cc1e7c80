import pandas as pd
from playwright.sync_api import expect

from lungrisk.research.run import Run
from tests.browser.harness import button, field, go_to, settle


def open_setup(page, section):
    page.get_by_text("Run, save or open a comparison").click()
    page.get_by_text(section).click()


def test_a_researcher_exports_the_evidence(visit):
    page = visit("comparison")
    page.get_by_role("tab", name="Significance").click()
    expect(page.get_by_text("cannot be told apart from Logistic regression")).to_be_visible()
    with page.expect_download() as download:
        page.locator(".st-key-csv_significance button").click()
    table = pd.read_csv(download.value.path())
    assert "stacking" in set(table["model"]) and set(table["protocol"]) == {"honest"}


def test_a_run_survives_a_change_of_page_and_a_reload_then_saves_and_opens(visit):
    page = visit()
    field(page, "age").fill("71")
    expect(page.locator(".advice")).to_be_visible()
    go_to(page, "Research", "Model comparison")
    open_setup(page, "Tuning, folds and seed")
    page.get_by_label("Folds").first.fill("3")
    page.keyboard.press("Enter")
    settle(page)
    page.locator(".st-key-start button").click()
    expect(button(page, "Cancel")).to_be_visible()
    go_to(page, "Clinic", "Patient")
    expect(field(page, "age")).to_have_value("71")
    go_to(page, "Research", "Model comparison")
    page.reload()
    expect(page.get_by_text("Your run")).to_contain_text("in 3 folds", timeout=180_000)

    open_setup(page, "Save or open a run")
    with page.expect_download() as download:
        button(page, "Save the shown run").click()
    assert Run.load(download.value.path()).settings.folds == 3
    other = visit("comparison")
    expect(other.get_by_text("The shipped run:")).to_be_visible()
    open_setup(other, "Save or open a run")
    saved = {"name": "run.zip", "mimeType": "application/zip", "buffer": download.value.path().read_bytes()}
    other.locator("input[type=file][accept*=zip]").set_input_files(saved)
    expect(other.get_by_text("Your run")).to_contain_text("in 3 folds")


def test_a_run_can_be_cancelled(visit):
    page = visit("comparison")
    open_setup(page, "Tuning, folds and seed")
    page.get_by_text("Refit what the shown run has fitted").click()
    settle(page)
    page.locator(".st-key-start button").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("The run was cancelled.")).to_be_visible()
    expect(page.get_by_text("The shipped run:")).to_be_visible()
