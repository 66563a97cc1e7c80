import json
import re
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from lungrisk import assess
from lungrisk.paths import ROOT
from lungrisk.patients.questions import SYMPTOM_FIELDS
from lungrisk.ui.examples import EXAMPLES
from tests.browser.harness import (
    LAPTOP,
    PHONE,
    TABLET,
    button,
    choice,
    control,
    example,
    field,
    go_to,
    pick,
    serve,
    settle,
)

#: Holds every message to the server back for 300 ms.
SLOW = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { const copy = data.slice(); setTimeout(() => send.call(this, copy), 300) };"""


def figure(page, name):
    return page.locator(f".{name} .figure strong").first


def advice(page):
    return page.locator(".advice")


def answer(page, **answers):
    for name, option in answers.items():
        if name in ("age", "cigarettes_per_day"):
            field(page, name).fill(option)
        else:
            choice(page, name, option).click()


def open_records(page):
    button(page, "For the record").click()
    expect(button(page, "PDF report")).to_be_visible()


def saved(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value


def text_of(download):
    return " ".join(PdfReader(download.path()).pages[0].extract_text().split())


def test_a_clinician_assesses_two_patients_in_ten_actions_each(visit, server):
    page = visit()
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    for name in ("age", "sex", "smoking", *SYMPTOM_FIELDS):
        expect(control(page, name)).to_be_in_viewport(ratio=1)
    # In quick succession: no click may be lost.
    answer(page, age="67", sex="Male", smoking="Current", cigarettes_per_day="25")
    answer(page, coughing="Yes", haemoptysis="Yes", weight_loss="Yes")
    button(page, "Mark the rest").click()
    expected = assess(EXAMPLES["Smoker with red flags"])
    expect(figure(page, "score")).to_have_text(f"{expected.score:.0f}")
    expect(figure(page, "chance")).to_have_text("Over 30 in 100")
    expect(advice(page)).to_contain_text("Refer on the suspected cancer pathway")
    for part in (advice(page), figure(page, "chance"), figure(page, "score")):
        expect(part).to_be_in_viewport(ratio=1)
    for name in ("asbestos", "finger_clubbing", "thrombocytosis", "xray"):
        expect(control(page, name).get_by_role("radio", checked=True)).to_have_count(0)
    labels = [bar.label for bar in expected.results[1].bars.bars]
    expect(page.get_by_role("tabpanel").get_by_role("rowheader")).to_have_text(labels)
    assert "%" not in page.locator(".score").inner_text() and "band" not in page.inner_text("body").lower()
    page.get_by_role("tab", name="Shapley values").click()
    expect(page.locator(".st-key-shapley")).to_contain_text(f"{expected.score:.1f}")

    field(page, "reference").fill("First")
    button(page, "New patient").click()
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    settle(page)
    assert [box.input_value() for box in page.get_by_role("textbox").all()] == [""] * 3
    answer(page, age="35", sex="Female", smoking="Never", fatigue="Yes", allergy="Yes", anxiety="Unknown")
    button(page, "Mark the rest").click()
    expect(figure(page, "chance")).to_have_text("Under 1 in 1,000")
    expect(choice(page, "anxiety", "Unknown")).to_be_checked()
    assert page.url.rstrip("/") == server.url


def test_a_double_click_keeps_the_red_flag(visit):
    page = visit()
    answer(page, age="60")
    choice(page, "haemoptysis", "Yes").dblclick()
    button(page, "Mark the rest").click()
    expect(choice(page, "coughing", "No")).to_be_checked()
    settle(page)
    expect(choice(page, "haemoptysis", "Yes")).to_be_checked()
    expect(advice(page)).to_contain_text("Refer on")


def test_a_yes_just_after_marking_the_rest_stays_on_a_slow_line(visit):
    page = visit(script=SLOW)
    answer(page, age="60")
    button(page, "Mark the rest").click()
    answer(page, haemoptysis="Yes")
    page.wait_for_timeout(1000)
    answer(page, sex="Male")
    expect(page.locator(".chance")).not_to_contain_text("unknown sex")
    expect(choice(page, "haemoptysis", "Yes")).to_be_checked()
    expect(advice(page)).to_contain_text("Refer on")


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_marking_the_rest_never_denies_a_red_flag_out_of_view(visit, screen):
    page = visit()
    page.set_viewport_size(screen)
    answer(page, age="67", fatigue="Yes")
    settle(page)
    control(page, "haemoptysis").hover()
    page.mouse.wheel(0, 250)
    settle(page)
    button(page, "Mark the rest").hover()
    page.wait_for_timeout(1000)
    button(page, "Mark the rest").dblclick()
    expect(choice(page, "swallowing_difficulty", "No")).to_be_checked()
    expect(choice(page, "fatigue", "Yes")).to_be_checked()
    expect(choice(page, "haemoptysis", "No")).not_to_be_checked()
    expect(advice(page)).to_contain_text("could raise the advice: suspicious chest X-ray, haemoptysis")
    button(page, "New patient").click()
    settle(page)
    expect(field(page, "age")).to_be_in_viewport(ratio=1)


def test_a_typo_is_marked_and_costs_only_what_needs_it(visit):
    page, expected = visit(), assess(EXAMPLES["Well ex-smoker"]).screening
    example(page, "Well ex-smoker")
    screening, ten_year = page.locator(".screening"), f"{expected.ten_year:.1%}"
    expect(screening).to_contain_text(f"{expected.risk:.2%}")
    field(page, "bmi").fill("27 kg")
    expect(page.get_by_test_id("stAlert")).to_contain_text("BMI: expected a number")
    expect(control(page, "bmi").get_by_test_id("stIconMaterial")).to_be_visible()
    expect(field(page, "bmi")).to_be_focused()
    settle(page)
    on_screen = page.locator(".st-key-outcome").inner_text()
    open_records(page)
    for text in (on_screen, page.locator("code").inner_text(), text_of(saved(page, "PDF report"))):
        assert (
            "27 kg" in text and "40 pack-years" in text and ten_year in text and "Six-year risk:" not in text
        )
    fhir = json.loads(saved(page, "FHIR").path().read_text())
    assert [p["rationale"][:4] for p in fhir["prediction"]] == ["Bach"] and "27 kg" in str(fhir["note"])

    page.keyboard.press("Escape")
    pick(page, "Body size as", "cm and kg")
    expect(screening).to_contain_text("still needs: BMI")
    field(page, "height_cm").fill("200")
    field(page, "weight_kg").fill("80")
    expect(screening).to_contain_text(
        f"{assess(EXAMPLES['Well ex-smoker'] | {'bmi': 20}).screening.risk:.2%}"
    )


@pytest.mark.parametrize("pause", [0, 250, 400])
def test_nothing_carries_over_when_an_answer_races_new_patient(visit, pause):
    page = visit(script=SLOW)
    answer(page, age="68", smoking="Former", cigarettes_per_day="33")
    field(page, "reference").fill("Earlier")
    expect(page.locator(".screening")).to_contain_text("pack-years")
    page.wait_for_timeout(700)
    button(page, "New patient").click()
    page.wait_for_timeout(pause)
    choice(page, "coughing", "Yes").dispatch_event("click")
    page.wait_for_timeout(1500)
    expect(field(page, "age")).to_have_value("")
    answer(page, age="50")
    open_records(page)
    expect(page.locator("code")).to_contain_text("Age: 50.")
    assert not re.search("Earlier|33|Yes:.*smoked", page.locator("code").inner_text())
    expect(control(page, "smoking").get_by_role("radio", checked=True)).to_have_count(0)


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


def test_a_red_flag_shows_without_an_age(visit):
    page = visit("patient")
    answer(page, haemoptysis="Yes")
    expect(advice(page)).to_contain_text("Haemoptysis is a red flag: enter the patient’s age")
    answer(page, age="![x](http://127.0.0.1:9/x.png) :red[6]")
    expect(page.get_by_text("Age: expected a number from 0 to 120, got '![x](http")).to_be_visible()
    expect(page.locator('[data-testid="stAlert"] :is(a, img)')).to_have_count(0)
    answer(page, xray="Suspicious")
    expect(advice(page)).to_contain_text("Refer on the suspected cancer pathway")
    expect(page.locator(".figure")).to_have_count(0)


def test_rounding_never_contradicts_the_verdict(visit):
    page = visit()
    example(page, "Well ex-smoker")
    patient = EXAMPLES["Well ex-smoker"]
    bmi = next(
        b / 100 for b in range(6000, 9000) if assess(patient | {"bmi": b / 100}).screening.risk < 0.0151
    )
    field(page, "bmi").fill(str(bmi))
    expect(page.locator(".screening .figure").first).to_contain_text("1.50%Below NHS England’s 1.51%")
    field(page, "years_smoked").fill("19.6")
    expect(page.locator(".screening")).to_contain_text("19.6 pack-years (under 20)")


def test_an_example_is_marked_and_asks_before_it_replaces_answers(visit):
    page = visit()
    answer(page, age="44")
    example(page, "Well smoker")
    button(page, "Keep my answers").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(field(page, "age")).to_have_value("44")
    example(page, "Well smoker")
    button(page, "Load the example").click()
    for name, patient in EXAMPLES.items():
        expect(page.get_by_role("dialog")).to_have_count(0)
        example(page, name)
        expect(figure(page, "score")).to_have_text(f"{assess(patient).score:.0f}")
        expect(figure(page, "nodule" if "Nodule" in name else "score")).to_be_in_viewport()
    answer(page, coughing="Yes", fatigue="Yes")
    go_to(page, "Model", "Model card")
    go_to(page, "Clinic", "Patient")
    expect(advice(page)).to_contain_text("Offer an urgent chest X-ray")
    expect(page.get_by_text("Example", exact=True).first).to_be_visible()
    open_records(page)
    expect(page.locator("code")).to_contain_text("an invented patient")


@pytest.mark.parametrize("screen", [PHONE, TABLET], ids=["phone", "tablet"])
def test_it_works_on_a_narrow_screen(visit, screen):
    page = visit()
    page.set_viewport_size(screen)
    expect(control(page, "haemoptysis")).to_be_in_viewport(ratio=1)
    answer(page, age="67", haemoptysis="Yes")
    expect(page.get_by_text("Refer on the suspected").filter(visible=True).first).to_be_in_viewport()
    page.get_by_role("tab", name="What if").click()
    settle(page)
    expect(field(page, "reference")).to_be_in_viewport(ratio=1)
    cut_off = """elements => elements.filter(e => e.checkVisibility()
        && (e.scrollWidth > e.clientWidth + 1 && e.clientWidth || e.getBoundingClientRect().right > innerWidth))
        .map(e => e.textContent)"""
    parts = page.get_by_test_id("stMain").locator(
        "label, label p, [role=tablist], [role=radio] p, .result, .bars"
    )
    assert parts.evaluate_all(cut_off) == []


def test_the_form_works_by_keyboard(visit):
    page = visit()
    field(page, "age").focus()
    page.keyboard.type("50")
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.matches('[class*=answer_swallowing] [role=radio]')"):
            break
    page.keyboard.press("Space")
    expect(advice(page)).to_contain_text("oesophageal")
    button(page, "Mark the rest").focus()
    page.keyboard.press("Enter")
    expect(choice(page, "haemoptysis", "No")).to_be_checked()


def test_visitors_do_not_see_each_other_and_nothing_is_kept(visit, server):
    first = visit()
    field(first, "age").fill("confidential")
    settle(first)
    expect(field(visit(), "age")).to_have_value("")
    assert "confidential" not in Path(server.log).read_text()
    process = psutil.Process(server.process.pid)
    assert {c.laddr.ip for c in process.net_connections()} == {"127.0.0.1"}
    assert list(Path(process.cwd()).iterdir()) == []


def test_a_damaged_bundle_gets_a_message_under_streamlit_run(visit, tmp_path):
    (tmp_path / "model.zip").write_text("not a bundle")
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
    with serve(command, {"LUNGRISK_MODEL": str(tmp_path)}) as other:
        page = visit(url=other.url)
        expect(page.get_by_text("is damaged")).to_be_visible()
        expect(page.get_by_text("Traceback")).to_have_count(0)
