import sys
from pathlib import Path

import psutil
from playwright.sync_api import expect

from lungrisk import assess
from lungrisk.paths import ROOT
from lungrisk.patients.questions import SURVEY
from lungrisk.ui.examples import EXAMPLES
from tests.browser.harness import button, choice, field, serve, settle


def score(page):
    return page.locator('.st-key-score [data-testid="stMetricValue"]')


def advice(page):
    return page.locator(".st-key-advice")


def test_a_clinician_assesses_a_patient(visit, server):
    page = visit()
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    field(page, "age").fill("65")
    expect(advice(page)).to_contain_text("No referral criterion is met")
    expect(page.get_by_text("Band undetermined")).to_be_visible()

    # In quick succession: no click may be lost.
    for name, option in [
        ("sex", "Male"),
        ("coughing", "Yes"),
        ("smoking", "Current"),
        ("allergy", "Unknown"),
    ]:
        choice(page, name, option).click()
    button(page, "Mark the rest").click()
    answers = dict.fromkeys(SURVEY, False) | {
        "age": 65,
        "sex": "M",
        "coughing": 1,
        "smoking": 1,
        "allergy": None,
    }
    expected = assess(answers)
    expect(score(page)).to_have_text(expected.score_text)
    expect(advice(page)).to_contain_text("Offer an urgent chest X-ray")
    expect(advice(page)).to_contain_text("could raise the advice: suspicious chest X-ray.")
    for name in ("asbestos", "finger_clubbing", "thrombocytosis", "suspicious_xray"):
        expect(choice(page, name, "No")).not_to_be_checked()
    expect(page.get_by_text("follow the advice")).to_be_visible()
    expect(page.locator(".bars").first.get_by_role("rowheader")).to_have_text(list(expected.lime_bars))
    assert "%" not in page.locator(".st-key-score").inner_text()

    page.get_by_role("tab", name="Shapley values").click()
    expect(page.locator(".st-key-shapley")).to_contain_text(f"{expected.score:.1f}")
    assert page.url.rstrip("/") == server.url

    button(page, "Reset").click()
    expect(score(page)).to_have_count(0)
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    expect(field(page, "age")).to_have_value("")


def test_a_result_never_outlives_its_answers(visit):
    page = visit("patient")
    for name, patient in EXAMPLES.items():
        button(page, name).click()
        expect(score(page)).to_have_text(assess(patient).score_text)
    field(page, "age").fill("![x](http://127.0.0.1:9/x.png) :red[6]")
    expect(page.get_by_text("Age: expected a number from 0 to 120, got '![x](http")).to_be_visible()
    expect(score(page)).to_have_count(0)
    expect(page.locator('[data-testid="stAlert"] :is(a, img)')).to_have_count(0)
    choice(page, "suspicious_xray", "Yes").click()
    expect(advice(page)).to_contain_text("Refer on the suspected cancer pathway")


def test_the_form_works_by_keyboard(visit):
    page = visit()
    field(page, "age").focus()
    page.keyboard.type("50")
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate(
            "document.activeElement.matches('.st-key-answer_swallowing_difficulty [role=radio]')"
        ):
            break
    page.keyboard.press("Space")
    expect(advice(page)).to_contain_text("oesophageal")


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
