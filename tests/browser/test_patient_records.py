"""The note, the letter and the downloads of the patient page."""

import json

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.harness import SLOW, answer, button, example, field, plan, settle


def open_records(page):
    button(page, "For the record").click()
    expect(button(page, "PDF report")).to_be_visible()


def saved(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value


def text_of(download):
    return " ".join(PdfReader(download.path()).pages[0].extract_text().split())


def copied(page, name):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator(".outbox-status").evaluate("status => status.textContent = ''")
    button(page, name).click()
    expect(page.locator(".outbox-status")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def test_one_click_copies_the_note_and_a_referral_has_a_letter(visit):
    page = visit()
    button(page, "Copy note").click()
    expect(page.locator(".outbox-status")).to_have_text("Enter the patient’s age first.")
    answer(page, age="67", xray="Not done", haemoptysis="Yes")
    field(page, "reference").fill("Zoë </script>")
    note = copied(page, "Copy note")
    assert all(
        part in note for part in ("Zoë </script>", "Haemoptysis.", "X-ray: not done", "Plan: Refer on")
    )
    open_records(page)
    expect(page.locator(".record-text.note")).to_have_text(note)
    assert "Please see this patient urgently" in copied(page, "Copy for the referral letter")


def test_a_date_is_in_the_first_copy_and_a_refused_one_leaves_no_old_date_behind(visit):
    page = visit(script=SLOW)
    example(page, "Smoker with a cough")
    open_records(page)
    field(page, "review_by").fill("3 weeks")
    note = copied(page, "Copy the note")
    date = note.splitlines()[-1].removeprefix("Review by ")
    assert "invented patient" in note and f"come back by {date}" in text_of(saved(page, "Patient handout"))

    downloads = []
    page.on("download", lambda download: downloads.append(download))
    field(page, "review_by").fill("31 February 2030")
    assert field(page, "review_by").evaluate("box => box.scrollWidth <= box.clientWidth")
    button(page, "Patient handout").click()
    expect(page.locator(".outbox-status")).to_contain_text("is not a date")
    expect(page.get_by_test_id("stAlert")).to_contain_text("is not a date")
    assert downloads == []


@pytest.mark.parametrize("script", ["", SLOW], ids=["quick", "slow"])
@pytest.mark.parametrize("then", ["Escape", "New patient"])
def test_a_download_outlasts_its_panel_and_its_patient(visit, script, then):
    page = visit(script=script)
    answer(page, age="61", haemoptysis="Yes")
    open_records(page)
    with page.expect_download() as download:
        button(page, "PDF report").click()
        page.keyboard.press("Escape")
        if then == "New patient":
            button(page, "New patient").click()
    assert "Age: 61" in text_of(download.value)


def test_a_download_straight_after_typing_has_the_current_reference(visit):
    page = visit(script=SLOW)
    answer(page, age="60")
    for reference in ("Old 1", "Ζωή 007"):
        field(page, "reference").fill(reference)
        button(page, "For the record").click()
        report = saved(page, "PDF report")
        assert reference in text_of(report) and reference.replace(" ", "-") in report.suggested_filename
        assert reference in text_of(saved(page, "Patient handout"))
        page.get_by_role("textbox", name="system").fill(f"urn:oid:{len(reference)}")
        subject = json.loads(saved(page, "FHIR").path().read_text())["subject"]
        assert subject["identifier"] == {"system": f"urn:oid:{len(reference)}", "value": reference}
        page.keyboard.press("Escape")
        page.wait_for_timeout(700)


def test_an_answer_that_was_not_understood_is_in_every_record(visit):
    page = visit()
    example(page, "Well ex-smoker")
    field(page, "bmi").fill("27 kg")
    expect(plan(page)).to_contain_text("27 kg")
    settle(page)
    open_records(page)
    for text in (page.locator(".record-text").inner_text(), text_of(saved(page, "PDF report"))):
        assert "27 kg" in text and "4.78%" not in text
    fhir = json.loads(saved(page, "FHIR").path().read_text())
    assert [each["rationale"][:4] for each in fhir["prediction"]] == ["Lung", "Bach"] and "27 kg" in str(
        fhir["note"]
    )


def test_the_keyboard_goes_into_the_panel_and_back(visit):
    page = visit()
    example(page, "Smoker with a cough")
    button(page, "For the record").focus()
    page.keyboard.press("Enter")
    expect(button(page, "PDF report")).to_be_focused()
    with page.expect_download():
        page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(button(page, "For the record")).to_be_focused()
