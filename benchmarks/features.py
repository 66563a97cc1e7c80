"""Each feature through Python, the command and the page, at its usual size and at ten times that."""

import time

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.browser import appears
from benchmarks.measure import Cost, command, duration, timed
from lungrisk.clinical.worklist import assess_file
from lungrisk.cohorts.building import ALL, Design, prepare_cohort
from lungrisk.cohorts.example import invented_cohort
from lungrisk.patients.reading import read_patients
from lungrisk.reports.comparison import comparison_report
from lungrisk.reports.models import bundle_report, validation_report
from lungrisk.reports.page import to_html
from lungrisk.research.comparison import compare
from lungrisk.research.external import validate
from lungrisk.research.settings import FOR_OTHERS, Settings
from lungrisk.research.training import build_bundle
from lungrisk.scoring.bundle import load_bundle
from tests.browser.harness import LAPTOP, LUNGRISK, button, chromium, serve, settle
from tests.conftest import random_list
from tests.test_nodule_risk import random_nodules

#: The page's own quick choice.
MODELS = ("lr", "rf", "voting", "stacking", *FOR_OTHERS)
_PATIENCE = 900_000


def row(work, size, *costs):
    print(
        f"| {work} | {size} | {' | '.join(duration(cost.seconds) if cost else '' for cost in costs)} |",
        flush=True,
    )


class Bench:
    def __init__(self, folder, server, browser):
        self.folder, self.url, self.browser = folder, server.url, browser

    def upload(self, address, source, shown):
        """A new visitor's page, and the time from choosing the file to seeing this text."""
        page = self.browser.new_context(viewport=LAPTOP).new_page()
        page.goto(f"{self.url}/{address}")
        appears(page, "input[type=file]")
        settle(page)
        return page, self.until(
            page, lambda: page.locator("input[type=file]").first.set_input_files(source), shown
        )

    def until(self, page, action, shown):
        started = time.perf_counter()
        action()
        page.wait_for_function(
            "text => document.body.textContent.includes(text)", arg=shown, polling=50, timeout=_PATIENCE
        )
        return Cost(time.perf_counter() - started)

    def report(self, page, key="report"):
        settle(page)
        started = time.perf_counter()
        with page.expect_download():
            page.locator(f".st-key-{key} button").first.click()
        return Cost(time.perf_counter() - started)

    def lists(self, work, table):
        table.to_csv(source := self.folder / "list.csv", index=False)
        python = timed(lambda path: assess_file(read_patients(path), load_bundle()), [source] * 3)
        page = self.upload("patient_list", source, f"has {len(table):,} rows")[1]
        row(
            work,
            f"{len(table):,} rows",
            python,
            command(*LUNGRISK, "score", source, "-o", self.folder / "out.csv"),
            page,
        )

    def cohort(self, rows):
        invented_cohort(rows, 61).to_csv(source := self.folder / "cohort.csv", index=False)
        size, out, made = f"{rows:,} rows", ("--out", self.folder / str(rows)), {}

        def python(name, work):
            return timed(lambda _: made.update({name: work()}))

        def read():
            return read_patients(source, needs_outcome=True)

        ours = python("validation", lambda: validate(load_bundle(), read()).archive("", ""))
        page, on_page = self.upload("card?card_tab=Other+patients", source, "Results by subgroup")
        row(
            "Validate",
            size,
            ours,
            command(*LUNGRISK, "validate", source, "--out", self.folder / "checked"),
            on_page,
        )
        row(
            "Its report",
            size,
            python("", lambda: to_html(validation_report(made["validation"]))),
            None,
            self.report(page, "validation_report"),
        )

        ours = python("cohort", lambda: prepare_cohort(read(), Design(ALL)).cohort)
        page, on_page = self.upload("cohort", source, f"{rows:,} rows, {made['cohort'].y.sum():,} with")
        row("Read and audit a cohort", size, ours, None, on_page)
        settle(page)
        ours = python("bundle", lambda: build_bundle(made["cohort"]))
        on_page = self.until(page, button(page, "Train the stack").click, "Use it on every page")
        row("Train", size, ours, command(*LUNGRISK, "train", source, "--features", ALL, *out), on_page)
        row(
            "Its report",
            size,
            python("", lambda: to_html(bundle_report(made["bundle"]))),
            None,
            self.report(page),
        )

        ours = python("run", lambda: compare(Settings(MODELS, ("actual",), folds=5), made["cohort"]))
        button(page, "Compare models").click()
        for variant in ("Balanced", "Upsampled"):
            page.get_by_role("dialog").get_by_text(variant, exact=True).click()
            settle(page)
        page.get_by_role("spinbutton", name="Folds").fill("5")
        page.keyboard.press("Enter")
        settle(page)
        on_page = self.until(page, page.locator(".st-key-start button").click, "new fits")
        expect(page.get_by_text("in 5 folds")).to_be_visible()
        options = ("--models", ",".join(MODELS), "--variants", "actual", "--folds", 5, "--features", ALL)
        row(
            "Compare seven models",
            size,
            ours,
            command(*LUNGRISK, "compare", "--data", source, *options, *out),
            on_page,
        )
        row(
            "Its report",
            size,
            python("", lambda: to_html(comparison_report(made["run"]))),
            None,
            self.report(page),
        )


def run(folder):
    print("\n| Work | Size | Python | Command | Page |\n|---|---|--:|--:|--:|", flush=True)
    nodules = pd.DataFrame(random_nodules(10_000))
    nodules["nodule_setting"] = np.random.default_rng(1).choice(["screening", "incidental"], len(nodules))
    with serve() as server, chromium() as browser:
        bench = Bench(folder, server, browser)
        for rows in (1000, 10_000):
            bench.lists("A list: advice, chance and screening", random_list(rows, 62))
            bench.lists("A list of nodules", nodules[:rows])
        for rows in (4000, 40_000):
            bench.cohort(rows)
