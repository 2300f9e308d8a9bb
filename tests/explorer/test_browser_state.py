"""Nothing set for one file reaches another unseen, and nothing typed or computed is lost.

Each test of a `user` runs on a desktop with a mouse, and on a phone by touch.
"""

import io
import json
import re
import sys
from contextlib import suppress
from functools import cache
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest
from explorer_support import DESKTOP, PHONE, as_csv, drop, upload, watched_page
from playwright.sync_api import Error, expect

import rademacher as rd
from rademacher._explorer import worker
from rademacher._explorer.fields import Fields
from rademacher._explorer.spelling import fields_named, spelt

pytestmark = pytest.mark.slow

NOISE = np.random.default_rng(0).normal(size=(3, 60, 49))
MONTHS = pd.date_range("2020-01-31", periods=60, freq="ME", name="date")
FILES = {
    "daily.csv": as_csv("ab", (NOISE[0, :, :2] / 100).round(5)),
    "monthly.csv": pd.DataFrame(NOISE[1, :, :2] / 100 + [0.01, 0], MONTHS, ["a", "c"]).to_csv().encode(),
    "board.csv": as_csv([f"a-model-with-a-long-name-{at}" for at in range(49)], (NOISE[2] > 0).astype(int)),
    "account.csv": b"Account 12345678\n" + as_csv("ab", (NOISE[0, :, :2] / 100).round(5)),
}
SIX = "[[1, -1, 1, -1, 1, 1],\n [1, 1, 1, 1, 1, 1]]"


@cache
def job_messages(settings):
    """What the job's process would say, without the seconds that it takes to start."""
    told = []
    with patch.object(sys, "stdin"):
        try:
            worker.work(Fields(settings), FILES[json.loads(settings)["name"]], told.append)
        except rd.InputError as error:
            told.append({"error": spelt(error), "fields": fields_named(error)})
    return "".join(json.dumps(message) + "\n" for message in told)


class User:
    """A page, whose jobs can be held up for as long as a test needs them under way."""

    def __init__(self, page, *, touches):
        self.page, self._touches, self._held = page, touches, None
        page.route("**/api/job?*", self._take)
        page.route("**/api/witness", lambda route: route.abort())  # slow, and no part of the state

    def _take(self, route):
        if self._held is not None:
            self._held.append(route)
            return
        settings = parse_qs(urlsplit(route.request.url).query)["settings"][0]
        with suppress(Error):  # the page has given the job up
            route.fulfill(body=job_messages(settings))

    def hold_jobs(self):
        self._held = []

    def release_jobs(self):
        held, self._held = self._held, None
        for route in held:
            self._take(route)

    def press(self, role, name):
        control = self.page.get_by_role(role, name=name)
        (control.tap if self._touches else control.click)()

    def choose(self, name):
        upload(self.page, name, FILES[name])
        expect(self.page.locator("#summary:visible")).to_contain_text(name)

    def field(self, label):
        self.page.locator("#data details").evaluate_all("all => all.forEach((group) => (group.open = true))")
        return self.page.locator("#data").get_by_label(label, exact=True)

    def run(self):
        self.press("button", "Run")
        expect(self.page.locator("#verdict")).to_be_focused()
        return self.page.locator("#verdict").text_content()

    def download(self, link):
        with self.page.expect_download() as started:
            (link.tap if self._touches else link.click)()
        return started.value.path().read_text(encoding="utf-8")

    def result(self):
        return json.loads(self.download(self.page.get_by_role("link", name="Download JSON")))


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def user(request, site):
    with watched_page(*site, request.param) as page:
        yield User(page, touches=request.param is PHONE)


def expect_result(page, verdict, *, is_outdated=False):
    expect(page.locator("#verdict:visible")).to_have_text(verdict)
    expect(page.locator("#outdated")).to_be_visible(visible=is_outdated)


def test_the_history_gives_no_file_the_settings_of_another(user):
    page = user.page
    page.goto("/#/data")
    user.choose("daily.csv")
    user.field("Periods a year").fill("252")
    expect(page).to_have_url(re.compile("periods_per_year=252"))
    user.press("link", "The engine")
    user.press("link", "Your data")
    expect(user.field("Periods a year")).to_have_value("252")
    user.choose("monthly.csv")
    for step in (page.go_back, page.go_back, page.go_forward, page.go_forward, page.go_back, page.go_back):
        step()
        expect(user.field("Periods a year")).to_have_value("")
    expect(page.locator("#cleared:visible")).to_have_text("Cleared for this file: Periods a year.")
    expect(page).to_have_url(re.compile("#/data$"))

    user.press("button", "Use them here too")
    expect(page.locator("#in-use")).to_have_text("With Periods a year: 252")
    expect(page.locator("#cleared")).to_be_hidden()


def test_a_reload_gives_no_file_the_settings_of_another(user):
    page = user.page
    page.goto("/#/data?seed=1")
    user.choose("daily.csv")
    user.field("Periods a year").fill("252")
    user.field("Benchmark, as a column").select_option("b")
    user.press("radio", "Leaderboard")
    page.get_by_label("Which is better").select_option("no")
    page.reload()
    expect(page.get_by_label("Which is better")).to_have_value("no")
    expect(page.locator("#drop")).to_contain_text("daily.csv")

    user.choose("monthly.csv")
    expect(page.locator("#cleared")).to_contain_text("Benchmark; Which is better; Periods a year.")
    user.run()
    assert user.result()["winner"] == "a"
    user.press("radio", "Audit")
    user.run()
    assert user.result()["periods_per_year"] == 12

    user.choose("daily.csv")
    expect(page.locator("#in-use")).to_have_text("With Benchmark: b; Periods a year: 252; Seed: 1")


def test_an_address_gives_its_settings_to_their_own_file_alone(user):
    page = user.page
    page.goto("/#/data?periods_per_year=252&delta=0.1")  # with no digest, for whichever file comes
    user.choose("daily.csv")
    expect(page.locator("#in-use")).to_have_text("With Periods a year: 252; Risk, δ: 0.1")
    expect(page.locator("#in-use")).to_be_in_viewport(ratio=0.99)
    expect(page).to_have_url(re.compile(r"&file=\w+$"))

    other = User(page.context.new_page(), touches=False)
    other.page.goto(page.url)
    other.choose("monthly.csv")
    expect(other.page.locator("#cleared")).to_have_text("Cleared for this file: Periods a year.")
    expect(other.page.locator("#in-use")).to_have_text("With Risk, δ: 0.1")
    other.choose("daily.csv")
    expect(other.field("Periods a year")).to_have_value("252")


def test_a_result_outlasts_a_mistake_a_cancelled_run_and_a_failed_upload(user):
    page = user.page
    page.goto("/#/data?seed=1")
    user.choose("monthly.csv")
    verdict = user.run()

    user.field("Draws").fill("2oo")
    user.press("button", "Run")
    expect(page.locator("#data-error")).to_contain_text("not '2oo'")
    expect(page.locator("[aria-invalid=true]")).to_have_attribute("name", "draws")
    expect(user.field("Draws")).not_to_have_css("box-shadow", "none")
    expect_result(page, verdict, is_outdated=True)
    user.press("button", "Change them back")
    expect(page.locator("[aria-invalid=true], #data-error:visible")).to_have_count(0)

    user.hold_jobs()
    user.press("button", "Run")
    user.press("button", "Cancel")
    expect(page.locator("#data-status")).to_have_text("Cancelled.")
    expect_result(page, verdict)

    for fault, said in [
        ("Object.defineProperty(file, 'size', { value: 1e9 })", "too large"),
        ("file.arrayBuffer = () => Promise.reject()", "Cannot read"),  # as a folder's does
    ]:
        page.evaluate(f"""() => {{
          const file = new File([], "other");
          {fault};
          const dataTransfer = {{ types: ["Files"], files: [file] }};
          dispatchEvent(Object.assign(new Event("drop"), {{ dataTransfer }}));
        }}""")
        expect(page.locator("#data-error")).to_contain_text(said)
        expect_result(page, verdict)
        expect(page.get_by_role("button", name="Run")).to_be_enabled()


def test_a_result_stays_with_its_own_question_and_file(user):
    page = user.page
    page.goto("/#/data?seed=1")
    user.choose("monthly.csv")
    verdict = user.run()
    user.press("radio", "Leaderboard")
    expect(page.locator("#result")).to_be_hidden()
    user.press("radio", "Audit")
    expect_result(page, verdict)

    assert drop(page, "html", ("monthly.csv", FILES["daily.csv"]))  # other bytes under the same name
    expect(page.locator("#drop b")).to_have_text("monthly.csv (2)")
    expect(page.locator("#result")).to_be_hidden()
    page.reload()
    page.locator("#earlier").get_by_role("button", name="monthly.csv").click()
    expect_result(page, verdict)
    expect(page.locator("#result-of")).to_have_text("Audit of monthly.csv, with Seed: 1.")

    link = page.frame_locator("#report").get_by_role("link", name="Download the whole table as CSV")
    whole = user.download(link)
    assert list(pd.read_csv(io.StringIO(whole), index_col=0).index) == ["a", "c"]
    assert whole == user.download(page.get_by_role("link", name="Download CSV"))


def test_a_run_goes_on_under_another_question_and_takes_no_keystroke(user):
    page = user.page
    page.goto("/#/data?seed=1")
    user.choose("monthly.csv")
    user.hold_jobs()
    user.press("button", "Run")
    user.press("radio", "Leaderboard")
    expect(page.locator("#working")).to_contain_text("Audit of monthly.csv")
    user.release_jobs()
    expect(page.locator("#data-status")).to_contain_text("Audit of monthly.csv has finished")
    expect(page.locator("#summary")).to_be_visible()
    expect(page.locator("#result")).to_be_hidden()
    user.press("radio", "Audit")
    expect(page.get_by_role("link", name="Download JSON")).to_be_visible()

    user.hold_jobs()
    user.press("button", "Run")
    user.field("Seed").press("2")
    user.release_jobs()
    expect(page.locator("#working")).to_be_hidden()
    expect(user.field("Seed")).to_be_focused()
    expect(page.locator("#outdated")).to_be_visible()
    expect(page.locator("#result-of")).to_have_text("Audit of monthly.csv, with Seed: 1.")


def test_the_tab_stores_no_row_of_a_file_and_asks_before_losing_what_it_could_not_store(page):
    user = User(page, touches=False)
    page.goto("/#/data?seed=1")
    user.choose("account.csv")
    expect(page.locator("#preview")).to_contain_text("12345678")
    verdict = user.run()
    stored = page.evaluate("JSON.stringify(sessionStorage)")
    assert "account.csv" in stored
    assert "12345678" not in stored
    assert str((NOISE[0, 0, 0] / 100).round(5)) not in re.findall(r"-?[0-9]+\.[0-9]+", stored)

    def asks_before_leaving():
        return not page.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    assert not asks_before_leaving()
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('Full') } }")
    assert user.run() == verdict
    assert asks_before_leaving()


def test_vectors_stay_as_they_were_typed(user):
    page = user.page
    page.goto("/#/engine?class=own")
    typed, n = page.get_by_label("Or type or paste them"), page.get_by_role("slider", name="Points, n")
    in_use = page.locator("#flow-vectors .signs")

    slip = SIX.replace("-1", "-l", 1)
    typed.fill(slip)
    n.press("ArrowRight")
    for name in ("Add a vector", "Vector 1, point 1", "Remove vector 2"):
        user.press("button", name)
        expect(typed).to_have_value(slip)
    expect(page.locator("#engine .error")).to_contain_text("Vector 1 has “l”")

    typed.fill(SIX)
    expect(n).to_have_value("6")
    n.fill("3")
    expect(in_use).to_have_text(["+−+", "+++"])
    expect(page.locator("#own-fit")).to_have_text("Signs after the first 3 are not in use.")
    typed.press("Control+End")
    typed.press_sequentially("\n--+")
    expect(in_use).to_have_text(["+−+", "+++", "−−+"])
    user.press("radio", "Constant")
    user.press("link", "Bounds")
    page.reload()
    user.press("link", "The engine")
    user.press("radio", "Your own")
    n.fill("6")
    expect(typed).to_have_value(f"{SIX}\n--+")
    expect(in_use).to_have_text(["+−+−++", "++++++", "−−+−−−"])

    user.press("button", "Remove vector 1")
    expect(in_use).to_have_count(2)
    page.go_back()
    expect(typed).to_have_value(f"{SIX}\n--+")
    page.evaluate("location.hash = '#/engine?class=own&vectors=10_01'")
    expect(in_use).to_have_text(["+−", "−+"])
    page.go_back()
    expect(typed).to_have_value(f"{SIX}\n--+")
    expect(in_use).to_have_count(3)


def test_a_practice_answer_stays(user):
    page = user.page
    page.goto("/#/data")
    user.press("link", "Bounds")
    answer, outcome = page.get_by_label("Answer to problem 2"), page.locator(".problem [role=status]").nth(1)
    answer.fill("7/8")
    answer.press("Enter")

    def expect_it_back():
        expect(answer).to_have_value("7/8")
        expect(outcome).to_contain_text("Not yet")

    page.reload()
    expect_it_back()
    page.go_back()
    expect(answer).to_be_hidden()
    page.go_forward()
    expect_it_back()
    user.press("button", "New numbers")
    expect(answer).to_have_value("")
    page.go_back()
    expect_it_back()


def test_every_field_of_every_part_outlasts_a_reload(page):
    user = User(page, touches=False)
    fields = "[...document.querySelectorAll('form[id] [name]:not([hidden])')]"
    read = f"{fields}.map((field) => [field.name, field.value, field.checked])"
    page.goto("/#/data")
    user.choose("daily.csv")
    defaults = page.evaluate(read)
    page.evaluate(f"""{fields}.forEach((field) => {{
      if ("second" in field.dataset) field.add(new Option("people.csv")); // as if a file had been chosen
      if (field.type === "checkbox" || field.type === "radio") field.checked = true;
      else if (field.options) field.selectedIndex = field.length - 1;
      else field.value = field.type === "range" ? field.max : ` ${{field.name}} `;
      field.dispatchEvent(new Event("input", {{ bubbles: true }}));
    }})""")
    changed = page.evaluate(read)
    assert {name for name, *_ in changed} == {new[0] for new in changed if new not in defaults}
    page.reload()
    assert page.evaluate(read) == changed


def test_a_phone_shows_what_a_touch_changes(site):
    with watched_page(*site, PHONE) as page:
        user = User(page, touches=True)
        page.goto("/")
        user.press("slider", "Points, n")
        expect(page.locator("#flow-class")).not_to_contain_text("4 points")
        expect(page.locator("#flow-r .value")).to_be_in_viewport(ratio=0.99)
        for part, form in [("Flexibility", "#flexibility"), ("Bounds", "#calculator"), ("Bounds", "#law")]:
            user.press("link", part)
            page.locator(f"{form} [type=range]").first.tap()
            expect(page.locator(f"{form} .readout b")).to_be_in_viewport(ratio=0.99)

        page.goto("/#/data?question=leaderboard&draws=199")
        page.locator("#drop").scroll_into_view_if_needed()
        user.hold_jobs()
        upload(page, "board.csv", FILES["board.csv"])
        expect(page.locator("#working progress")).to_be_in_viewport(ratio=0.99)
        for link in ("Bounds", "Your data"):  # which it does not cover
            user.press("link", link)
        user.field("Seed").scroll_into_view_if_needed()
        expect(page.locator("#working progress")).to_be_in_viewport(ratio=0.99)
        user.release_jobs()
        user.run()
        page.locator("#report").scroll_into_view_if_needed()
        figure = page.frame_locator("#report").locator("figure .narrow").first
        expect(figure.get_by_text("long-name")).to_have_count(49)
        names, numbers = (
            np.array(
                figure.get_by_text(text).evaluate_all("all => all.map((one) => one.getBoundingClientRect().y)")
            )
            for text in ("long-name", re.compile(r"^0\.\d+$"))
        )
        to_a_scale = np.abs(names[:, None] - numbers).min(axis=1)
        assert to_a_scale.max() < page.locator("#report").bounding_box()["height"] / 2
