"""The part for a user's own file, in a real browser."""

import io
import json
import re
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from explorer_support import as_csv, drop, expect_to_fit_a_phone, explorer, features_csv, upload, watched_page
from judged import tables
from playwright.sync_api import expect

import rademacher as rd

AWKWARD_NAMES = ["<img src=x>", r"$\frac{$", "[/bold]", "=1+1"]
RETURNS = np.random.default_rng(0).normal([0.01, 0, 0, 0], 0.01, size=(300, 4)).round(5)
CURVES = as_csv("abcd", (100 * np.cumprod(1 + RETURNS / 10, axis=0)).round(4))
pytestmark = pytest.mark.slow


def run(page):
    page.get_by_role("button", name="Run").click()


def downloaded(page, what):
    with page.expect_download() as started:
        page.get_by_role("link", name=f"Download {what}").click()
    download = started.value
    return download.suggested_filename, download.path().read_text(encoding="utf-8")


def downloaded_json(page):
    return json.loads(downloaded(page, "JSON")[1])


def start_an_endless_run(page):
    page.goto("/#/data?question=shuffle&model=svm&draws=20000")
    upload(page, "mine.csv", features_csv())
    page.get_by_label("Target column").select_option("label")
    run(page)
    expect(page.locator("#count")).to_have_text(re.compile(r"\d of 20,000"))


def test_a_bad_file_and_then_an_audit_with_awkward_names(page):
    page.goto("/#/data")
    upload(page, "<b>bad.csv", b"a,b\n0.1,0.2\n0.3,oops\n0.2,0.1\n")
    expect(page.locator("#data-error")).to_have_text(re.compile("^<b>bad.csv, line 3, column 'b'"))
    expect(page.get_by_label("--exclude")).to_be_visible()  # since the error names it
    page.get_by_label("--exclude").press_sequentially("b")
    page.keyboard.press("Tab")
    expect(page.locator("#summary")).to_have_text("<b>bad.csv: 3 rows × 1 column.")

    assert drop(page, "#drop", ("r.csv", as_csv(AWKWARD_NAMES, RETURNS)))
    expect(page.locator("#preview th")).to_have_text(AWKWARD_NAMES)
    page.get_by_label("Seed").fill("7")
    run(page)
    name, report = downloaded(page, "the report")
    assert name == "r-audit.html"
    assert "&lt;img src=x&gt;" in report
    assert "<img" not in report
    expected = rd.audit(pd.DataFrame(RETURNS, columns=AWKWARD_NAMES), rng=7)
    expect(page.locator("#verdict")).to_contain_text(expected.verdict[:20])
    expect(page.locator("#verdict .kind")).to_have_text("asymptotic")
    shown = page.frame_locator("#report")
    expect(shown.locator("body")).to_contain_text(AWKWARD_NAMES[1])
    assert page.locator("main img").count() == shown.locator("img").count() == 0

    name, text = downloaded(page, "CSV")
    table = pd.read_csv(io.StringIO(text), index_col=0)
    assert (name, list(table.index)) == ("r-audit.csv", [*AWKWARD_NAMES[:3], "'=1+1"])
    assert table["p_adjusted"].tolist() == pytest.approx(expected.table["p_adjusted"].tolist())
    assert downloaded_json(page)["survivors"] == list(expected.survivors) == AWKWARD_NAMES[:1]
    expect_to_fit_a_phone(page)


def test_an_error_is_in_view_and_a_result_is_marked_once_its_settings_change(page):
    page.goto("/#/data")
    upload(page, "curves.csv", CURVES)
    expect(page.locator("#preview")).to_be_visible()
    page.get_by_label("Seed").press("Enter")  # from the foot of the form
    expect(page.locator("#data-error")).to_contain_text("“The columns hold: equity curves (--levels)”")
    expect(page.locator("#data-error")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("textbox", name="Draws").focus()
    expect(page.locator("#data-error")).to_be_in_viewport(ratio=0.99)

    page.get_by_label("The columns hold").select_option("yes")
    run(page)
    expect(page.locator("#verdict")).to_be_in_viewport()
    for control, is_outdated in [("fdr", True), ("", False)]:
        page.get_by_label("Error rate").select_option(control)
        expect(page.locator("#outdated")).to_be_visible(visible=is_outdated)
        expect(page.get_by_role("link", name="Download")).to_have_count(0 if is_outdated else 3)


def test_another_file_is_read_afresh(page):
    page.goto("/#/data?levels=yes&seed=7")
    page.get_by_text("How to read the file").click()
    page.get_by_label("--skip").fill("2")
    upload(page, "curves.csv", b"title\nsubtitle\n" + CURVES)  # the first file takes what was set for it
    expect(page.locator("#summary")).to_contain_text("300 rows")
    page.get_by_label("--sheet").fill("Returns")
    page.get_by_text("How to read the file").click()
    expect(page.locator("#reading summary")).to_contain_text("2 set")

    upload(page, "returns.csv", as_csv("abcd", RETURNS))
    expect(page.locator("#cleared")).to_have_text("Cleared for this file: The columns hold; --sheet; --skip.")
    expect(page).to_have_url(re.compile(r"#/data\?seed=7$"))
    run(page)
    found = downloaded_json(page)
    assert (found["n"], found["command"]) == (300, "rademacher audit returns.csv --seed 7")


def test_predictions_against_a_baseline_with_groups(page):
    truth = np.arange(200) % 2
    right = np.random.default_rng(0).random((200, 2)) < [0.9, 0.4]
    said = np.array(["cat", "dog"])[np.column_stack([truth, truth[:, None] ^ ~right])]
    rows = [[f"q{at}", f"topic{at // 5}", *row] for at, row in enumerate(said)]
    page.goto("/#/data")
    page.get_by_role("radio", name="Leaderboard").check()
    upload(page, "said.csv", as_csv(["item", "topic", "animal", "strong", "weak"], rows))
    page.get_by_label("True values column").select_option("animal")
    page.get_by_label("Groups column").select_option("topic")
    page.get_by_role("combobox", name="Score").select_option("accuracy")
    page.get_by_role("combobox", name="Baseline model").select_option("weak")
    page.get_by_role("textbox", name="Margin").fill("0,02")
    run(page)
    found = downloaded_json(page)
    assert [found[name] for name in ("better", "margin", "n_groups")] == [["strong"], 0.02, 40]
    assert found["score"] == pytest.approx(right[:, 0].mean())
    expect(page.locator("#preview tbody tr").first.locator("td")).to_have_text(
        ["q0", "cat", "topic0", *said[0, 1:]]
    )
    assert "--groups topic" in downloaded(page, "the report")[1]
    expect(page).to_have_url(
        re.compile(r"#/data\?question=leaderboard&scoring=accuracy&margin=0%2C02&file=\w{16}$")
    )


def test_a_shuffle_test_says_why_a_score_cannot_work_and_names_its_features(page):
    rows = [[round(np.sin(at), 3), at % 3, at % 3] for at in range(60)]
    page.goto("/#/data?question=shuffle&scoring=roc_auc&draws=19")
    upload(page, "three.csv", as_csv(["size", "copy", "kind"], rows))
    page.get_by_label("Target column").select_option("kind")
    run(page)
    expect(page.locator("#data-error")).to_have_text(
        re.compile("^roc_auc is for two classes.*“Score: roc_auc_ovr”")
    )
    page.get_by_label("Target column").select_option("size")
    run(page)
    expect(page.locator("#data-error")).to_have_text(re.compile("^roc_auc scores classes.*“Score: r2”"))

    page.get_by_label("Target column").select_option("kind")
    page.get_by_role("combobox", name="Score").select_option("roc_auc_ovr")
    run(page)
    expect(page.locator("#result-notes")).to_contain_text("The other columns are numbers: 'size', 'copy'.")


def test_a_long_run_shows_the_time_left_and_the_next_starts_without_it(page):
    start_an_endless_run(page)
    expect(page.locator("#time-left")).to_have_text(re.compile(r"\d+ (second|minute|hour)"))
    expect_to_fit_a_phone(page)
    page.get_by_role("button", name="Cancel").click()
    run(page)
    assert page.locator("#time-left").text_content() == ""
    page.get_by_role("button", name="Cancel").click()


def test_a_run_shows_progress_and_stops_only_when_asked_to(page):
    asked = []

    def answer_next_with(reply):
        page.once("dialog", lambda dialog: (asked.append(dialog.message), getattr(dialog, reply)()))

    start_an_endless_run(page)
    answer_next_with("dismiss")
    upload(page, "curves.csv", CURVES)
    expect(page.locator("#drop")).to_contain_text("mine.csv")
    expect(page.get_by_label("Target column")).to_have_value("label")
    so_far = page.locator("#count").text_content()
    expect(page.locator("#count")).to_have_text(re.compile(rf"^(?!{so_far}).* of 20,000"))

    page.get_by_role("button", name="Cancel").press("Enter")
    expect(page.locator("#data-status")).to_have_text("Cancelled.")
    expect(page.get_by_role("button", name="Run")).to_be_focused()
    page.get_by_role("textbox", name="Draws").fill("19")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_be_focused()
    expect(page.locator("#working")).to_be_hidden()
    found = downloaded_json(page)
    assert (found["significant"], found["p_value"]) == (True, 0.05)

    page.get_by_role("textbox", name="Draws").fill("20000")
    run(page)
    expect(page.get_by_role("button", name="Cancel")).to_be_focused()
    answer_next_with("accept")
    upload(page, "curves.csv", CURVES)
    expect(page.locator("#summary")).to_contain_text("curves.csv")
    expect(page.locator("#working")).to_be_hidden()
    assert asked == ["A run is under way. Stop it, and read this file?"] * 2


def test_a_file_dropped_on_the_margin_of_any_part_is_taken(page):
    returns = ("r.csv", as_csv("abcd", RETURNS))
    page.goto("/#/flexibility")
    assert drop(page, "html", returns)
    expect(page.locator("#summary")).to_have_text("r.csv: 300 rows × 4 columns.")
    expect(page.get_by_role("link", name="Your data")).to_have_attribute("aria-current", "page")
    assert drop(page, "footer", returns, returns)
    expect(page.locator("#data-error")).to_contain_text("one file at a time")


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_stops_the_server_while_a_second_tab_waits(site):
    with (
        explorer(stderr=subprocess.PIPE) as (process, address),
        watched_page(site[0], address) as first,
        watched_page(site[0], address) as second,
    ):
        second.goto("/#/data?question=shuffle&model=svm&draws=20000")
        upload(second, "mine.csv", features_csv())
        second.get_by_label("Target column").select_option("label")
        expect(second.locator("#working")).to_be_hidden()
        start_an_endless_run(first)
        with second.expect_request("**/api/job?*"):
            run(second)
        second.evaluate("fetch('/api/law', { method: 'POST', body: '{}' })")  # so the job has arrived
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
        assert (process.returncode, errors.splitlines()[1:]) == (130, ["Interrupted."])
        expect(first.locator("#data-error")).to_contain_text("was stopped")
        expect(second.locator("#data-error")).to_be_visible()


def test_a_second_file_of_human_labels_corrects_the_judge(page):
    judge, human = tables(0, 200)
    page.goto("/#/data?question=leaderboard")
    upload(page, "judge.csv", judge.to_csv().encode())
    page.get_by_text("More options").click()
    labels = {"name": "people.csv", "mimeType": "text/csv", "buffer": human.to_csv().encode()}
    page.get_by_label("Choose a file for: Human labels").set_input_files(labels)
    expect(page.locator("#in-use")).to_contain_text("people.csv")
    run(page)
    found = downloaded_json(page)
    assert (found["n_labels"], found["score"]) == (200, rd.leaderboard(judge, human=human, n_draws=99).score)
    assert "--human people.csv" in found["command"]
    assert "people" not in page.url
    page.get_by_label("Human labels", exact=True).select_option("")
    expect(page.locator("#outdated")).to_be_visible()
