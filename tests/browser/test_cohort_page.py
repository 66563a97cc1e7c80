from playwright.sync_api import expect

from lungrisk import assess
from lungrisk.cohorts.example import invented_cohort
from tests.browser.harness import button, field, figure, go_to, settle, upload


def test_a_researcher_trains_on_her_table_and_uses_the_model_which_only_she_sees(visit, tmp_path):
    table = invented_cohort(1500, seed=8).rename(columns={"CRP": "Marker *x*"})
    page = visit("cohort")
    expect(page.get_by_text("invented patients")).to_be_visible()
    upload(page, "mine.csv", table.to_csv(index=False).encode())
    expect(
        page.get_by_text(f"1,500 rows, {(table['Lung cancer'] == 'yes').sum()} with cancer")
    ).to_be_visible()
    expect(page.get_by_text("Left out Stage")).to_be_visible()
    settle(page)
    button(page, "Train the stack").dblclick()
    button(page, "Use it on every page").click(timeout=240_000)
    settle(page)
    with page.expect_download() as download:
        button(page, "Save the model").click()
    download.value.save_as(tmp_path / "model.zip")

    page.get_by_role("link", name="Assess a patient").click()
    field(page, "age").fill("71")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("textbox", name="Marker").fill("9000")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Marker *x* is outside the cohort’s")).to_be_visible()
    (risk,) = assess({"age": 71, "Marker *x*": 9000}, tmp_path).results[-1].figures
    expect(figure(page, "score")).to_contain_text(risk.text[1:].partition(",")[0])
    page.reload()
    expect(button(page, "Using your model")).to_be_visible()
    go_to(page, "Model", "Model card")
    expect(page.get_by_role("tab", name="Your model")).to_be_visible()
    expect(visit("card").get_by_role("tab", name="The score")).to_be_visible()
