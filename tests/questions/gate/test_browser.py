"""A gate in the explorer, in a real browser."""

import json

import numpy as np
import pytest
from explorer_support import expect_to_fit_a_phone, upload
from playwright.sync_api import expect
from releases import right_or_wrong

import rademacher as rd

pytestmark = pytest.mark.slow


def test_a_failing_gate_with_slices_and_two_scores_shows_its_result(page):
    rng = np.random.default_rng(0)
    wide = right_or_wrong(rng, 0.4, sizes=[200] * 3)[0].rename(index="q{}".format).rename_axis("item")
    table = wide.reset_index().melt(["item", "topic"], var_name="model", value_name="helpful")
    table["polite"] = rng.random(len(table))
    page.goto("/#/data?question=gate")
    upload(page, "graded.csv", table.to_csv(index=False).encode())
    page.get_by_label("Slice by").select_option("topic")
    page.get_by_role("textbox", name="Score").fill("helpful\npolite")
    page.keyboard.press("Tab")
    page.get_by_role("combobox", name="Baseline model").select_option("old")
    page.get_by_role("textbox", name="Margin", exact=False).first.fill("0.3")
    page.get_by_role("button", name="Run").click()
    expected = rd.gate(table, baseline="old", slices="topic", scoring=["helpful", "polite"], margin=0.3)
    expect(page.locator("#verdict")).to_contain_text(expected.verdict[:40])
    with page.expect_download() as started:
        page.get_by_role("link", name="Download JSON").click()
    found = json.loads(started.value.path().read_text(encoding="utf-8"))
    assert (found["passed"], found["margins"]) == (False, {"helpful": 0.3, "polite": 0.3})
    assert [row["failed"] for row in found["table"]] == expected.table["failed"].tolist()
    expect_to_fit_a_phone(page)
