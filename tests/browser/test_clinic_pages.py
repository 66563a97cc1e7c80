import io
import re

import pandas as pd
import psutil
from playwright.sync_api import expect

from lungrisk.patients.survey import SURVEY_FILE
from tests.browser.harness import button, choice, field, pick, settle, upload
from tests.conftest import random_list


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").filter(has_text=name).locator("button:visible").click()
    return io.BytesIO(download.value.path().read_bytes())


def rows(page):
    return page.locator(".row:not(.head)")


def test_a_list_is_uploaded_settled_downloaded_and_opened(visit):
    page = visit("patient_list")
    upload(
        page,
        "list.csv",
        "id;name;age;haemoptysis\n007;<b>Zoë</b>;50;\n=1+1;Ann Long;77;1\nTotal;;;1\n".encode(),
    )
    expect(page.get_by_text("not clear which number means yes")).to_be_visible()
    assert "--" not in page.inner_text("body")
    pick(page, "Answer codes", "0 is no, 1 is yes")
    expect(page.get_by_text("Refer (1)")).to_be_visible()
    expect(page.get_by_text("The file has 3 rows: 2 assessed and 1 left out.")).to_be_visible()
    expect(page.get_by_text("Left out row 4")).to_be_visible()
    expect(rows(page).last).to_contain_text("<b>Zoë</b>")

    worklist = pd.read_csv(downloaded(page, "CSV"), dtype=str)
    assert worklist[["id", "action"]].to_numpy().tolist() == [["'=1+1", "refer"], ["007", "none"]]
    assert pd.read_excel(downloaded(page, "Excel"), dtype=str, engine="openpyxl")["id"].tolist() == [
        "=1+1",
        "007",
    ]

    page.get_by_text("Refer (1)").click()
    expect(rows(page)).to_have_count(1)
    for go_back in (page.go_back, page.get_by_role("link", name="Back to the list").click):
        settle(page)
        rows(page).first.get_by_text("suspected cancer pathway").click(force=True)
        expect(field(page, "age")).to_have_value("77")
        expect(field(page, "reference")).to_have_value("=1+1")
        expect(page.locator(".plan")).to_contain_text("Refer on the suspected cancer pathway")
        go_back()
        expect(page.get_by_text("Your filters show 1")).to_be_visible()
    expect(visit("patient_list").get_by_text("invented patients")).to_be_visible()


def test_a_second_file_starts_with_no_filter(visit):
    page = visit("patient_list")
    upload(page, "first.csv", b"age,cough\n60,maybe\n61,no\n")
    expect(page.get_by_text("The file has 2 rows")).to_be_visible()
    page.get_by_text("With a problem").click()
    expect(rows(page)).to_have_count(1)
    upload(page, "second.csv", b"age,haemoptysis\n60,yes\n61,no\n62,no\n")
    expect(rows(page)).to_have_count(3)
    expect(rows(page).first).to_contain_text("Refer")


def test_a_reading_is_corrected_down_to_a_value_saved_and_used_again(visit):
    page = visit("patient_list")
    upload(page, "may.csv", b"id,age,cough,Q2_hpt\nA,60,no,1\nB,61,no,9\nC,62,no,0\n")
    expect(page.get_by_text("Check the row (3)")).to_be_visible()
    pick(page, "hpt” as", "Haemoptysis")
    expect(page.get_by_text("Check the row (1)")).to_be_visible()
    page.get_by_text("How the file is read").click()
    expect(page.locator(".reading")).to_contain_text(
        "“9” is not understood (1); “0” is no (1); “1” is yes (1)"
    )
    pick(page, "Correct a column", "Q2_hpt")
    pick(page, "Value", "“9” (1)")
    pick(page, "means", "unknown")
    expect(page.get_by_text("Check the row (0)")).to_be_visible()
    settle(page)
    reading = downloaded(page, "Save this reading").getvalue()

    page = visit("patient_list")
    upload(page, "june.csv", b"id,age,cough,Q2_hpt\nD,70,no,1\nE,71,no,1\nF,72,no,9\n")
    page.get_by_text("How the file is read").click()
    upload(page, "reading.json", reading)
    expect(page.get_by_text("Refer (2)")).to_be_visible()
    expect(page.get_by_text("Check the row (0)")).to_be_visible()
    upload(page, "july.csv", b"id,age,cough,Q2_hpt\nG,70,no,1\n")
    expect(page.get_by_text("Refer (1)")).to_be_visible()


def test_a_row_to_check_stays_in_doubt_on_the_patient_page_until_it_is_answered(visit):
    page = visit("patient_list")
    upload(page, "list.csv", b"id,age,haemoptysis\nA,60,{maybe}\n")
    expect(rows(page).first).to_contain_text("got '{maybe}'")
    button(page, "Open row 2").click()
    expect(page.locator(".plan")).to_contain_text("Check the answers")
    expect(page.locator(".plan")).to_contain_text("got '{maybe}'")
    expect(page.locator(".chance")).to_contain_text("Withheld")
    choice(page, "haemoptysis", "No").click()
    expect(page.locator(".plan")).to_contain_text("No referral criterion")
    expect(page.locator(".chance .figure")).to_be_visible()


def test_a_large_upload_never_touches_the_disk(visit, server):
    page, process = visit("patient_list"), psutil.Process(server.process.pid)
    data = random_list(40_000, seed=2).to_csv(index=False).encode()
    written = process.io_counters().write_bytes
    upload(page, "large.csv", data)
    expect(page.get_by_text("The file has 40,000 rows")).to_be_visible()
    assert len(data) > 4e6 and process.io_counters().write_bytes - written < 1e6


def test_the_model_card_validates_an_upload(visit):
    page = visit("card")
    page.get_by_role("tab", name="Other patients").click()
    upload(page, "survey.csv", SURVEY_FILE.read_bytes())
    expect(page.get_by_text("309 of 309 rows repeat")).to_be_visible()
    expect(page.get_by_role("heading", name="ROC curves")).to_be_visible()


def test_selecting_a_point_of_the_beeswarm_shows_that_patient(visit):
    page = visit("explanations")
    expect(page.get_by_role("heading", name="Patient 1,")).to_be_visible()
    settle(page)
    box = page.locator(".st-key-shap .point").nth(45).bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    hovered = re.search(r"Patient \d+", page.locator(".st-key-shap .hovertext").text_content())[0]
    page.mouse.click(box["x"] + 3, box["y"] + 3)
    expect(page.get_by_role("heading", name=f"{hovered},")).to_be_visible()
    assert hovered != "Patient 1"
