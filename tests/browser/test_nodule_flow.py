"""A clinician enters a nodule from a CT report."""

from playwright.sync_api import expect

from lungrisk import assess
from tests.browser.harness import button, choice, control, field, go_to, settle, view


def test_a_report_is_entered_in_eight_actions_and_leaves_with_the_patient(visit):
    page = visit()
    field(page, "age").fill("66")
    choice(page, "sex", "Male").click()
    choice(page, "smoking", "Current").click()
    expect(control(page, "nodule_mm")).to_have_count(0)
    view(page, "Nodule")
    headline, result = page.locator(".plan h2"), page.locator(".card.nodule_stack")

    choice(page, "nodule", "On screening").click()
    expect(headline).to_contain_text("Review the nodule: its next step needs its size")
    field(page, "nodule_mm").fill("1.2 x 0.9 cm")
    field(page, "nodule_count").fill("1")
    choice(page, "nodule_type", "Part-solid").click()
    choice(page, "nodule_change", "First scan").dblclick()
    expect(headline).to_contain_text("needs the size of its solid part")
    field(page, "nodule_solid_mm").fill("7")
    # Neither model knows of the solid part, which set the step.
    page.locator(".st-key-explained").get_by_text("Show it anyway").click()
    choice(page, "nodule_spiculated", "No").click()
    choice(page, "nodule_upper_lobe", "Yes").click()

    given = {
        "age": 66,
        "sex": "M",
        "smoking": "yes",
        "nodule_mm": 12,
        "nodule_short_mm": 9,
        "nodule_count": 1,
    }
    given |= {
        "nodule_type": "part_solid",
        "nodule_change": "first_scan",
        "nodule_spiculated": 0,
        "nodule_upper_lobe": 1,
    }
    expect(page.locator(".st-key-explained strong")).to_have_text(
        f"About {100 * assess(given).nodule.risk:.0f} in 100"
    )
    expect(headline).to_contain_text("Nodule: CT in 3 months")
    page.get_by_role("tab", name="What if").click()
    expect(page.get_by_role("rowheader", name="If it were growing")).to_be_visible()

    field(page, "nodule_mm").fill("1.2")
    expect(result).to_contain_text("Withheld")
    expect(page.locator(".plan")).to_contain_text("may be in centimetres")
    choice(page, "nodule", "None").click()
    expect(result).to_have_count(0)
    button(page, "New patient").click()
    settle(page)
    choice(page, "nodule", "By chance").click()
    expect(field(page, "nodule_mm")).to_have_value("")


def test_the_choice_of_cohort_holds_from_page_to_page(visit):
    page = visit("card")
    page.get_by_role("radio", name="Nodules (NLST)").click()
    expect(page.get_by_text("tested only within its own trial").first).to_be_visible()
    go_to(page, "Research", "Model comparison")
    expect(page.get_by_text("rows of the nodule cohort")).to_be_visible()
