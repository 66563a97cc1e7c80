import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from lungrisk import assess
from lungrisk.paths import ROOT
from lungrisk.patients.questions import SYMPTOM_FIELDS
from lungrisk.ui.examples import EXAMPLES
from tests.browser.harness import (
    LAPTOP,
    PHONE,
    SLOW,
    SMALL_PHONE,
    TABLET,
    answer,
    button,
    choice,
    control,
    example,
    field,
    figure,
    go_to,
    mark_the_rest,
    pick,
    plan,
    serve,
    settle,
    view,
)

_IS_UNCOVERED = """element => {
    const box = element.getBoundingClientRect();
    const top = document.elementFromPoint(box.left + box.width / 2, box.top + Math.min(box.height / 2, 10));
    return !!top && !top.closest(".st-key-visit_bar, [data-testid=stHeader], .gist");
}"""


def answered(part):
    return part.get_by_role("radio", checked=True)


def test_a_clinician_assesses_two_patients_in_ten_actions_each(visit, server):
    page = visit()
    form = page.locator(".st-key-form")
    expect(answered(form)).to_have_count(0)
    for name in ("age", "sex", "smoking", *SYMPTOM_FIELDS):
        expect(control(page, name)).to_be_in_viewport(ratio=1)
    # In quick succession: no click may be lost.
    answer(page, age="67", sex="Male", smoking="Current", cigarettes_per_day="25")
    answer(page, coughing="Yes", haemoptysis="Yes", weight_loss="Yes")
    mark_the_rest(page).click()
    expect(figure(page, "chance")).to_have_text("Over 30 in 100")
    expect(plan(page)).to_contain_text("Refer on the suspected cancer pathway")
    expect(answered(form)).to_have_count(2 + len(SYMPTOM_FIELDS) + 1)

    # The score cannot see haemoptysis, so it is one click away.
    expect(page.locator(".score")).to_contain_text("It cannot see what set the plan: haemoptysis")
    expect(page.locator(".st-key-explained .figure")).to_have_count(0)
    page.get_by_text("Show it anyway").click()
    mark_the_rest(page, "survey").evaluate("button => button.scrollIntoView({block: 'end'})")
    mark_the_rest(page, "survey").click()
    expected = assess(EXAMPLES["Smoker with red flags"])
    expect(figure(page, "st-key-explained")).to_have_text(f"{expected.score:.0f}")
    labels = [bar.label for bar in expected.results[-1].bars.bars]
    expect(page.get_by_role("tabpanel").get_by_role("rowheader")).to_have_text(labels)
    assert "%" not in page.locator(".st-key-explained").inner_text()
    assert "band" not in page.inner_text("body").lower()
    page.get_by_role("tab", name="Shapley values").click()
    expect(page.locator(".st-key-shapley")).to_contain_text(f"{expected.score:.1f}")

    field(page, "reference").fill("First")
    button(page, "New patient").click()
    expect(answered(form)).to_have_count(0)
    settle(page)
    assert [box.input_value() for box in page.get_by_role("textbox").all()] == [""] * 4
    answer(page, age="35", sex="Female", smoking="Never", fatigue="Yes", copd="Unknown")
    mark_the_rest(page).click()
    expect(figure(page, "chance")).to_have_text("Under 1 in 1,000")
    expect(choice(page, "copd", "Unknown")).to_be_checked()
    assert page.url.rstrip("/") == server.url


@pytest.mark.parametrize(("height", "bars"), [(768, 15), (650, 8)])
def test_the_plan_the_chance_and_the_scores_bars_are_on_the_first_screen(visit, height, bars):
    page = visit()
    page.set_viewport_size(LAPTOP | {"height": height})

    def check():
        settle(page)
        rows = page.get_by_role("tabpanel").get_by_role("row")
        for part in (
            plan(page),
            figure(page, "chance"),
            figure(page, "score"),
            rows.first,
            rows.nth(bars - 1),
        ):
            expect(part).to_be_in_viewport(ratio=1)

    for name in list(EXAMPLES)[:2]:
        example(page, name)
        check()
    assert len(plan(page).inner_text().split()) < 40
    # With two steps, and a caveat on the score.
    answer(page, smoking="Current", swallowing_difficulty="Yes")
    expect(plan(page)).to_contain_text("Offer an urgent chest X-ray")
    check()


def test_each_view_asks_its_own_questions_and_one_plan_heads_them_all(visit):
    page = visit()
    answer(page, age="60", smoking="Current", cigarettes_per_day="20")
    view(page, "Screening")
    expect(control(page, "haemoptysis")).to_have_count(0)
    field(page, "years_smoked").fill("40")
    expect(plan(page)).to_contain_text("Offer screening")
    view(page, "Nodule")
    expect(control(page, "years_smoked")).to_have_count(0)
    field(page, "nodule_mm").fill("45")
    for name in ("Symptoms", "Screening", "Nodule"):
        view(page, name)
        expect(plan(page).locator("h2")).to_contain_text("Mass: refer")
    answer(page, nodule="None")
    expect(plan(page)).to_contain_text("Offer screening")
    view(page, "Screening")
    expect(field(page, "years_smoked")).to_have_value("40")


def test_no_question_or_answer_is_lost_to_quick_clicks_while_the_form_is_redrawn(visit):
    page, names = visit(), ["haemoptysis", "coughing", "chest_pain", "fatigue"]
    answer(page, age="60")
    click_in_turn = """async clicks => { for (const [name, words, pause] of clicks) {
        await new Promise(done => setTimeout(done, pause));
        [...document.querySelectorAll(`[class*=st-key-answer_${name}-] [role=radio]`)].find(each => each.textContent === words).click();
    } }"""
    for turn in range(8):
        smoking, words = (("Former", "Yes"), ("Current", "No"))[turn % 2]
        page.evaluate(click_in_turn, [["smoking", smoking, 0], *([name, words, 15 * turn] for name in names)])
        expect(plan(page)).to_contain_text(
            "Arrange same-day care" if words == "Yes" else "No referral criterion"
        )
        settle(page)
        assert [control(page, name).count() for name in names] == [1] * len(names)


def test_a_yes_stands_out_from_a_no(visit):
    page = visit()
    example(page, "Smoker with a cough")
    fill = "element => getComputedStyle(element).backgroundColor"
    yes, no = choice(page, "coughing", "Yes").evaluate(fill), choice(page, "fatigue", "No").evaluate(fill)
    assert yes.startswith("rgb(") and no.startswith("rgba(")


def test_what_is_unfolded_stays_open_as_the_answers_change(visit):
    page = visit()
    answer(page, age="60", smoking="Current", coughing="Yes")
    expect(plan(page)).to_contain_text("Offer an urgent")
    settle(page)
    plan(page).locator("summary").click()
    answer(page, fatigue="Yes")
    expect(plan(page)).to_contain_text("cough, fatigue")
    expect(plan(page).get_by_text("would not exclude cancer")).to_be_visible()


def test_a_double_click_on_an_option_answers_nothing_beneath_it(visit):
    page = visit()
    answer(page, age="60", smoking="Current")
    view(page, "Screening")
    # The list opens upwards, over the yes/no questions.
    beneath = choice(page, "asbestos", "No").bounding_box()
    page.get_by_role("combobox", name="Education").click()
    page.wait_for_timeout(600)
    x, y = beneath["x"] + beneath["width"] / 2, beneath["y"] + beneath["height"] / 2
    assert page.evaluate("([x, y]) => !!document.elementFromPoint(x, y).closest('[role=option]')", [x, y])
    page.mouse.click(x, y)
    page.wait_for_timeout(250)
    page.mouse.click(x, y)
    settle(page)
    expect(page.get_by_role("combobox", name="Education")).not_to_have_value("")
    expect(answered(page.locator(".st-key-section_factors"))).to_have_count(0)


@pytest.mark.parametrize("screen", [SMALL_PHONE, LAPTOP], ids=["phone", "laptop"])
def test_marking_the_rest_keeps_to_its_own_section_and_never_denies_a_chronic_disease_beside_copd(
    visit, screen
):
    page = visit()
    page.set_viewport_size(screen)
    answer(page, age="67", copd="Yes")
    mark_the_rest(page).click()
    expect(choice(page, "fatigue", "No")).to_be_checked()
    for section in ("xray", "survey", "findings"):
        expect(answered(page.locator(f".st-key-section_{section}"))).to_have_count(0)
    mark_the_rest(page, "survey").evaluate("button => button.scrollIntoView({block: 'center'})")
    mark_the_rest(page, "survey").click()
    expect(choice(page, "allergy", "No")).to_be_checked()
    expect(answered(control(page, "chronic_disease"))).to_have_count(0)
    expect(answered(page.locator(".st-key-section_findings"))).to_have_count(0)
    answer(page, copd="No", chronic_disease="No")
    answer(page, copd="Yes")
    expect(choice(page, "chronic_disease", "Yes")).to_be_checked()


def test_a_double_click_keeps_the_red_flag(visit):
    page = visit()
    answer(page, age="60")
    choice(page, "haemoptysis", "Yes").dblclick()
    mark_the_rest(page).click()
    expect(choice(page, "coughing", "No")).to_be_checked()
    settle(page)
    expect(choice(page, "haemoptysis", "Yes")).to_be_checked()
    expect(plan(page)).to_contain_text("Refer on")


def test_a_yes_just_after_marking_the_rest_stays_on_a_slow_line(visit):
    page = visit(script=SLOW)
    answer(page, age="60")
    mark_the_rest(page).click()
    answer(page, haemoptysis="Yes")
    page.wait_for_timeout(1000)
    answer(page, sex="Male")
    expect(page.locator(".chance")).not_to_contain_text("unknown sex")
    expect(choice(page, "haemoptysis", "Yes")).to_be_checked()
    expect(plan(page)).to_contain_text("Refer on")


def test_a_yes_just_after_an_answer_that_redraws_the_form_stays_on_a_slow_line(visit):
    page = visit(script=SLOW)
    answer(page, age="60", haemoptysis="No")
    expect(plan(page)).to_contain_text("No referral criterion")
    before = control(page, "chest_pain").bounding_box()
    answer(page, smoking="Former", haemoptysis="Yes")
    expect(field(page, "years_quit")).to_be_enabled()
    assert control(page, "chest_pain").bounding_box() == before
    page.wait_for_timeout(1000)
    expect(choice(page, "haemoptysis", "Yes")).to_be_checked()
    expect(plan(page)).to_contain_text("Refer on")


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_marking_the_rest_never_denies_a_red_flag_out_of_view(visit, screen):
    page = visit()
    page.set_viewport_size(screen)
    answer(page, age="67", fatigue="Yes")
    settle(page)
    control(page, "weight_loss").evaluate("question => question.scrollIntoView()")
    settle(page)
    mark_the_rest(page).hover()
    page.wait_for_timeout(1000)
    mark_the_rest(page).dblclick()
    expect(choice(page, "swallowing_difficulty", "No")).to_be_checked()
    expect(choice(page, "fatigue", "Yes")).to_be_checked()
    expect(choice(page, "haemoptysis", "No")).not_to_be_checked()
    expect(page.locator(".outbox-status")).to_contain_text("Left blank, as off the screen")
    expect(plan(page)).to_contain_text("could raise the plan: suspicious chest X-ray, haemoptysis")
    button(page, "New patient").click()
    settle(page)
    expect(field(page, "age")).to_be_in_viewport(ratio=1)


def test_a_typo_is_marked_and_costs_only_what_needs_it(visit):
    page, expected = visit(), assess(EXAMPLES["Well ex-smoker"]).screening
    example(page, "Well ex-smoker")
    expect(figure(page, "six_year")).to_have_text(f"{expected.risk:.2%}")
    field(page, "bmi").fill("27 kg")
    expect(page.get_by_test_id("stAlert")).to_contain_text("BMI: expected a number")
    expect(control(page, "bmi").get_by_test_id("stIconMaterial")).to_be_visible()
    expect(field(page, "bmi")).to_be_focused()
    expect(plan(page)).to_contain_text("27 kg")
    expect(figure(page, "six_year")).to_have_count(0)
    expect(figure(page, "ten_year")).to_have_text(f"About {1000 * expected.ten_year:.0f} in 1,000")

    pick(page, "Body size as", "cm and kg")
    expect(page.locator(".six_year")).to_contain_text("still needs: BMI")
    field(page, "height_cm").fill("200")
    field(page, "weight_kg").fill("80")
    lighter = assess(EXAMPLES["Well ex-smoker"] | {"bmi": 20}).screening
    expect(figure(page, "six_year")).to_have_text(f"{lighter.risk:.2%}")


@pytest.mark.parametrize("pause", [0, 250, 400])
def test_what_is_entered_just_after_new_patient_is_kept_and_nothing_carries_over(visit, pause):
    page = visit(script=SLOW)
    answer(page, age="68", smoking="Former", cigarettes_per_day="33", coughing="Yes")
    field(page, "reference").fill("Earlier")
    expect(plan(page)).to_contain_text("Offer an urgent")
    page.wait_for_timeout(700)
    button(page, "New patient").dblclick()
    page.wait_for_timeout(pause)
    field(page, "reference").last.focus()
    page.keyboard.type("Next patient 12", delay=60)
    expect(field(page, "reference")).to_have_value("Next patient 12")
    expect(field(page, "age")).to_have_value("")
    expect(answered(page.locator(".st-key-form"))).to_have_count(0)

    settle(page)
    button(page, "New patient").click()
    choice(page, "haemoptysis", "Yes").dispatch_event("click")
    field(page, "age").focus()
    page.keyboard.type("54")
    mark_the_rest(page).click()
    expect(choice(page, "coughing", "No")).to_be_checked()
    expect(plan(page)).to_contain_text("Refer on")
    expect(field(page, "age")).to_have_value("54")
    expect(field(page, "reference")).to_have_value("")


def test_a_red_flag_shows_without_an_age(visit):
    page = visit("patient")
    answer(page, haemoptysis="Yes")
    expect(plan(page)).to_contain_text("Give the patient’s age")
    expect(plan(page)).to_contain_text("Find the cause of the haemoptysis")
    answer(page, age="![x](http://127.0.0.1:9/x.png) :red[6]")
    expect(page.get_by_text("Age: expected a number from 0 to 120, got '![x](http")).to_be_visible()
    expect(page.locator('[data-testid="stAlert"] :is(a, img)')).to_have_count(0)
    answer(page, xray="Suspicious")
    expect(plan(page)).to_contain_text("Refer on the suspected cancer pathway")
    expect(page.locator(".figure")).to_have_count(0)


def test_rounding_never_contradicts_the_verdict(visit):
    page = visit()
    example(page, "Well ex-smoker")
    patient = EXAMPLES["Well ex-smoker"]
    bmi = next(
        b / 100 for b in range(6000, 9000) if assess(patient | {"bmi": b / 100}).screening.risk < 0.0151
    )
    field(page, "bmi").fill(str(bmi))
    expect(page.locator(".six_year .figure")).to_contain_text("1.50%Below NHS England’s 1.51%")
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
        found = assess(patient)
        expect(plan(page)).to_contain_text(found.plan.headline)
        expect(figure(page, found.leading.name)).to_contain_text(found.plan.figure.text[1:])
        expect(figure(page, found.leading.name)).to_be_in_viewport()
    view(page, "Symptoms")
    answer(page, coughing="Yes", fatigue="Yes")
    go_to(page, "Model", "Model card")
    go_to(page, "Clinic", "Patient")
    expect(plan(page)).to_contain_text("Offer an urgent chest X-ray")
    expect(page.get_by_text("Example", exact=True).first).to_be_visible()


@pytest.mark.parametrize("screen", [SMALL_PHONE, PHONE, TABLET], ids=["small phone", "phone", "tablet"])
def test_it_works_on_a_narrow_screen(visit, screen):
    page = visit()
    page.set_viewport_size(screen)
    expect(page.get_by_test_id("stMainMenu")).to_be_in_viewport(ratio=1)
    expect(control(page, "haemoptysis")).to_be_in_viewport(ratio=1)
    answer(page, age="67", smoking="Current", coughing="Yes")
    expect(page.get_by_text("Offer an urgent chest").filter(visible=True).first).to_be_in_viewport()
    if screen != TABLET:
        page.locator(".gist").click()
        settle(page)
        assert plan(page).locator("h2").evaluate(_IS_UNCOVERED)
    page.get_by_role("tab", name="What if").click()
    cut_off = """elements => elements.filter(e => e.checkVisibility()
        && (e.scrollWidth > e.clientWidth + 1 && e.clientWidth || e.getBoundingClientRect().right > innerWidth))
        .map(e => e.textContent)"""
    wrapped = "groups => groups.filter(e => e.offsetHeight > 45).map(e => e.textContent)"
    for name in ("Symptoms", "Screening", "Nodule"):
        view(page, name)
        parts = "label, label p, [role=tablist], [role=radiogroup], [role=radio] p, .plan, .card, .bars"
        assert page.get_by_test_id("stMain").locator(parts).evaluate_all(cut_off) == []
        assert page.get_by_role("radiogroup").evaluate_all(wrapped) == []


def test_the_keyboards_focus_is_never_hidden(visit):
    page = visit()
    page.set_viewport_size(LAPTOP | {"height": 650})
    example(page, "Smoker with a cough")
    page.get_by_role("button", name="Save as PNG").focus()
    for _ in range(70):
        page.keyboard.press("Shift+Tab")
        assert page.locator(":focus").evaluate(_IS_UNCOVERED)
        if field(page, "age").evaluate("box => box === document.activeElement"):
            break
    expect(field(page, "age")).to_be_focused()


def test_the_form_works_by_keyboard(visit):
    page = visit()
    field(page, "age").focus()
    page.keyboard.type("50")
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.matches('[class*=answer_swallowing] [role=radio]')"):
            break
    page.keyboard.press("Space")
    expect(plan(page)).to_contain_text("oesophageal")
    mark_the_rest(page).focus()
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
