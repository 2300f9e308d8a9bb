"""The four parts in a real browser."""

import os
import re

import numpy as np
import pytest
from explorer_support import as_csv, chromium, explorer, features_csv, find_chromium
from playwright.sync_api import expect

import rademacher as rd

pytestmark = pytest.mark.slow

AWKWARD_NAMES = ["<img src=x>", r"$\frac{$", "[/bold]"]
expect.set_options(timeout=90_000)  # a first run compiles the kernels


@pytest.fixture(scope="module")
def site(pytestconfig):
    if not find_chromium():
        reason = "The explorer's browser tests need Chromium on PATH, or its path in CHROMIUM."
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        with pytestconfig.pluginmanager.get_plugin("capturemanager").global_and_fixture_disabled():
            print(f"\nSkipped: {reason}")  # pytest shows reasons only when asked
        pytest.skip(reason)
    with explorer() as (_, address), chromium() as browser:
        yield browser, address


@pytest.fixture
def page(site):
    """Every test also checks that no script failed and that nothing was fetched from elsewhere."""
    browser, address = site
    problems, requests = [], []
    with browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda said: "Content Security" in said.text and problems.append(said.text))
        page.on("request", lambda request: requests.append(request.url))
        yield page
    assert problems == []
    assert [url for url in requests if not url.removeprefix("blob:").startswith(address)] == []


def number(page, label):
    return page.locator(f'.number[data-label="{label}"]:visible')


def expect_number(page, label, text, kind):
    expect(number(page, label).locator(".value")).to_have_text(text)
    expect(number(page, label).locator(".kind")).to_have_text(kind)


def value(page, label):
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    return float(number(page, label).locator(".value").text_content().split()[0])


def expect_to_fit_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.locator("html")).to_have_js_property("scrollWidth", 360)


def upload(page, name, data):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def downloaded_report(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click(timeout=90_000)
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def test_the_engine_by_keyboard_alone(page):
    page.goto("/")
    expect_number(page, "R", "0.5938", "exact")
    for key in ["Tab"] * 5 + ["ArrowLeft"]:  # past the four links
        page.keyboard.press(key)
    expect(page.get_by_role("slider", name="Points, n")).to_be_focused()
    expect_number(page, "R", "0.6667", "exact")
    expect(page.locator("#patterns td:last-child")).to_have_text([f"{s}/3" for s in (3, 1, 1, 1, 3, 1, 3, 3)])
    expect_number(page, "VC dimension", "1", "exact")
    expect_number(page, "Massart's ceiling", "0.9614", "certified")
    expect(number(page, "Generalisation bound")).to_contain_text("Vacuous")

    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect_number(page, "R", "1.0000", "exact")
    expect(page.locator("#witness")).to_have_attribute("data-state", "passed")
    for key in ("Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect_number(page, "R", "0.0000", "tampered")
    expect_number(page, "Shattering class", "0", "tampered")
    expect(page.locator("#witness")).to_have_attribute("data-state", "failed")
    expect(page.locator("#checks .failed").first).to_contain_text("A shattering class has R = 1")
    with page.expect_request("**/api/witness"):
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)


def test_a_class_of_ones_own_and_sampling(page):
    page.goto("/")
    page.get_by_role("radio", name="Your own").check()
    page.get_by_role("button", name="Add a vector").click()
    page.keyboard.press("Space")  # the new vector's first sign has the focus
    page.get_by_role("button", name="Remove vector 1").click()
    expect(page.locator("#flow-vectors .signs")).to_have_text(["−+−+", "+−−−"])
    exact = rd.complexity([[-1, 1], [1, -1], [-1, -1], [1, -1]]).value
    expect_number(page, "R", f"{exact:.4f}", "exact")

    page.get_by_role("radio", name="Sample").check()
    page.get_by_role("slider", name="Draws").press("End")
    expect(number(page, "R")).to_contain_text("sampled10,000 draws")
    expect(page.locator("#runs circle")).to_have_count(12)
    assert value(page, "R") == pytest.approx(exact, abs=0.03)  # seven standard errors
    page.get_by_role("slider", name="Points, n").press("End")
    expect(page.locator("#flow-signs")).to_contain_text("1,024")
    page.get_by_role("region", name="Every sign pattern").focus()
    expect(page.locator("#patterns tbody tr")).to_have_count(1024)
    expect_to_fit_a_phone(page)


def test_flexibility(page):
    def pictures():
        expect(page.locator("#flexibility")).to_have_attribute("aria-busy", "false")
        return [page.locator(canvas).evaluate("canvas => canvas.toDataURL()") for canvas in ("#real", "#coins")]

    page.goto("/#/flexibility")
    real, coins = pictures()
    before = [value(page, label) for label in ("Training error", "Held-out error", "Noise fit")]
    expect(number(page, "Noise fit").locator(".kind")).to_have_text("estimate")
    expect(page.locator("#curves circle")).to_have_count(3 * 12)

    page.get_by_role("button", name="Flip the coins again").press("Enter")
    assert [new == old for new, old in zip(pictures(), (real, coins), strict=True)] == [True, False]

    page.get_by_role("slider", name="Flexibility").press("End")
    assert pictures()[0] != real
    assert value(page, "Training error") == 0 < before[0]
    assert value(page, "Held-out error") > before[1] + 0.1
    assert value(page, "Noise fit") > 0.9 > 0.5 > before[2]

    page.get_by_role("radio", name="Tree").check()
    page.get_by_role("slider", name="Points, n").press("End")
    page.get_by_role("slider", name="Label noise").press("Home")
    expect(number(page, "Training error")).to_contain_text("on the 200 real labels")
    assert value(page, "Held-out error") < 0.1
    expect_to_fit_a_phone(page)


def test_the_calculator_and_the_law(page):
    page.goto("/#/calculator")
    expect_number(page, "Textbook figure", "0.2911", "estimate")
    page.get_by_role("spinbutton", name="Noise accuracy").fill("71")
    expect(page.locator("#calculator .error")).to_have_text(re.compile("between 0.5 and 1, not 71"))
    page.get_by_role("spinbutton", name="Noise accuracy").fill("0.71")
    page.get_by_role("spinbutton", name="Training error").fill("0.05")
    page.get_by_role("spinbutton", name="Goal").fill("0.3")
    expect_number(page, "Textbook figure", "0.5611", "estimate")
    expect(number(page, "Textbook figure")).to_contain_text("vacuous")
    expect(page.locator("#rows-needed .value")).to_have_text(["never", re.compile(r"8,3\d\d")])
    expect(page.locator("#calculator .error")).to_be_hidden()
    page.locator("#calculator").get_by_role("slider", name="Rows").press("ArrowRight")
    expect_number(page, "Luck of the sample", "0.0576", "exact")

    expect_number(page, "Ceiling, BX/√n", "0.1342", "certified")
    page.locator("#law").get_by_role("slider", name="Rows").press("End")
    expect_number(page, "Ceiling, BX/√n", "0.0425", "certified")
    expect_to_fit_a_phone(page)


def test_practice(page):
    page.goto("/")
    page.get_by_role("link", name="Bounds").press("Enter")
    expect(page.locator(".problem")).to_have_count(4)
    questions, second = page.locator("#problems").text_content(), page.locator(".problem").nth(1)
    accuracy = int(re.search(r"(\d+)%", second.text_content())[1])
    for typed, said in [
        ("about half", "Write a number"),
        ("1", "Not yet"),
        (f"{2 * accuracy - 100}%", "Right"),
    ]:
        second.get_by_role("textbox").fill(typed)
        page.keyboard.press("Enter")
        expect(second.get_by_role("status")).to_contain_text(said)
    page.get_by_role("button", name="Show me").first.click()
    expect(page.locator(".problem").first).to_contain_text("Divide their mean by 3")
    page.get_by_role("button", name="New numbers").click()
    expect(second.get_by_role("status")).to_be_empty()
    assert page.locator("#problems").text_content() != questions


def test_a_bad_file_and_then_an_audit_with_awkward_names(page):
    page.goto("/#/data")
    upload(page, "<b>bad.csv", b"a,b\n0.1,0.2\n0.3,oops\n0.2,0.1\n")
    expect(page.locator("#data-error")).to_have_text(re.compile("^<b>bad.csv, line 3, column 'b'"))
    page.get_by_text("How to read the file").click()
    page.get_by_label("--exclude").fill("b")
    page.keyboard.press("Tab")
    expect(page.locator("#summary")).to_have_text("<b>bad.csv: 3 rows × 1 column.")
    page.get_by_label("--exclude").fill("")

    returns = np.random.default_rng(0).normal([0.01, 0, 0], 0.01, size=(300, 3)).round(5)
    dropped = page.evaluate_handle(
        "text => { const drag = new DataTransfer(); drag.items.add(new File([text], 'r.csv')); return drag; }",
        as_csv(AWKWARD_NAMES, returns).decode(),
    )
    page.locator("#drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator("#preview th")).to_have_text(AWKWARD_NAMES)
    page.get_by_label("Seed").fill("7")
    page.get_by_role("button", name="Run").click()
    name, report = downloaded_report(page)
    assert name == "r-audit.html"
    assert "&lt;img src=x&gt;" in report
    assert "<img" not in report
    expect(page.locator("#verdict")).to_contain_text(rd.audit(returns, rng=7).verdict[:20])
    expect(page.locator("#verdict .kind")).to_have_text("asymptotic")
    shown = page.frame_locator("#report")
    expect(shown.get_by_role("cell", name=AWKWARD_NAMES[1], exact=True)).to_be_visible()
    assert page.locator("main img").count() == shown.locator("img").count() == 0
    expect_to_fit_a_phone(page)


def test_a_leaderboard_with_groups(page):
    page.goto("/#/data")
    page.get_by_role("radio", name="Leaderboard").check()
    right = np.random.default_rng(0).random((200, 2)) < [0.9, 0.4]
    rows = [[f"q{at}", f"topic{at % 40}", *row] for at, row in enumerate(right.astype(int))]
    upload(page, "scores.csv", as_csv(["item", "topic", "strong", "weak"], rows))
    page.get_by_label("Groups column").select_option("topic")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#verdict")).to_contain_text("strong")
    assert "--groups topic" in downloaded_report(page)[1]


def test_a_shuffle_test_shows_progress_and_can_be_cancelled_and_run_again(page):
    page.goto("/#/data")
    page.get_by_role("radio", name="Shuffle test").check()
    upload(page, "mine.csv", features_csv())
    page.get_by_label("Target column").select_option("label")
    page.get_by_role("spinbutton", name="Draws").fill("20000")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_have_text(re.compile(r"\d of 20,000"))
    page.keyboard.press("Enter")  # Cancel has the focus
    expect(page.locator("#data-status")).to_have_text("Cancelled.")
    expect(page.get_by_role("button", name="Run")).to_be_focused()

    page.get_by_role("spinbutton", name="Draws").fill("19")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text(re.compile(r"^Significant.*0\.0500"))
    expect(page.locator("#verdict")).to_be_focused()
    expect(page.locator("#working")).to_be_hidden()
