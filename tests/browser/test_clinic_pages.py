import io
import re

import pandas as pd
import psutil
from playwright.sync_api import expect

from lungrisk.patients.cohort import SURVEY_FILE
from tests.browser.harness import field, go_to, pick, settle, upload
from tests.conftest import random_list


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").filter(has_text=name).locator("button:visible").click()
    return io.BytesIO(download.value.path().read_bytes())


def test_a_list_is_uploaded_corrected_downloaded_and_opened(visit):
    page = visit("patient_list")
    upload(page, "list.csv", b"id;age;haemoptysis\n007;50;\n=1+1;77;1\n")
    expect(page.get_by_text("not clear which number means yes")).to_be_visible()
    page.get_by_text("How the columns and codes were read").click()
    pick(page, "Answer codes", "0 is no, 1 is yes")
    expect(page.get_by_text("Refer (1)")).to_be_visible()
    page.get_by_text("How the columns and codes were read").click()

    worklist = pd.read_csv(downloaded(page, "CSV"), dtype=str)
    assert worklist[["id", "action"]].to_numpy().tolist() == [["'=1+1", "refer"], ["007", "none"]]
    assert pd.read_excel(downloaded(page, "Excel"), dtype=str)["id"].tolist() == ["=1+1", "007"]
    settle(page)
    page.get_by_test_id("stDataFrame").last.click(position={"x": 16, "y": 52})
    expect(field(page, "age")).to_have_value("77")
    expect(page.locator(".advice")).to_contain_text("Refer on the suspected cancer pathway")
    expect(field(page, "reference")).to_have_value("=1+1")
    go_to(page, "Clinic", "Patient list")
    expect(page.get_by_text("Refer (1)")).to_be_visible()
    expect(visit("patient_list").get_by_text("invented patients")).to_be_visible()


def test_a_large_upload_never_touches_the_disk(visit, server):
    page, process = visit("patient_list"), psutil.Process(server.process.pid)
    data = random_list(40_000, seed=2).to_csv(index=False).encode()
    written = process.io_counters().write_bytes
    upload(page, "large.csv", data)
    expect(page.get_by_text("1,000 of 40,000 matching rows")).to_be_visible()
    assert len(data) > 4e6 and process.io_counters().write_bytes - written < 1e6


def test_the_model_card_validates_an_upload(visit):
    page = visit("card")
    page.get_by_role("tab", name="Your patients").click()
    upload(page, "survey.csv", SURVEY_FILE.read_bytes())
    expect(page.get_by_text("309 of 309 rows repeat")).to_be_visible()
    expect(page.get_by_role("heading", name="ROC curves")).to_be_visible()


def test_selecting_a_point_of_the_beeswarm_shows_that_patient(visit):
    page = visit("explanations")
    expect(page.get_by_role("heading", name="Patient 1,")).to_be_visible()
    box = page.locator(".st-key-shap .point").nth(45).bounding_box()
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    hovered = re.search(r"Patient \d+", page.locator(".st-key-shap .hovertext").text_content())[0]
    page.mouse.click(box["x"] + 3, box["y"] + 3)
    expect(page.get_by_role("heading", name=f"{hovered},")).to_be_visible()
    assert hovered != "Patient 1"
