"""The three teaching parts, in a real browser."""

import re
from fractions import Fraction

import pytest
from explorer_support import expect_to_fit_a_phone
from playwright.sync_api import expect

import rademacher as rd

pytestmark = pytest.mark.slow


def number(page, label):
    return page.locator(f'.number[data-label="{label}"]:visible')


def expect_number(page, label, text, kind):
    expect(number(page, label).locator(".value")).to_have_text(text)
    expect(number(page, label).locator(".kind")).to_have_text(kind)


def value(page, label):
    expect(page.locator("form[aria-busy=true]")).to_have_count(0)
    return float(number(page, label).locator(".value").text_content().split()[0].replace("−", "-"))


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
    expect(number(page, "Massart's ceiling").locator(".formula")).to_have_text(
        "√(2 ln(N) / n) = √(2 ln(4) / 3)"
    )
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
    page.get_by_role("region", name="The first 1,024 of 10,000 draws").focus()
    expect(page.locator("#patterns tbody tr")).to_have_count(1024)
    page.get_by_role("radio", name="Enumerate").check()
    page.get_by_role("region", name="Every sign pattern").focus()
    expect(page.locator("#patterns tbody tr")).to_have_count(1024)
    expect_to_fit_a_phone(page)


def test_a_sampled_mean_is_that_of_the_draws_in_the_cards(page):
    page.goto("/#/engine?class=constant&method=sample&draws=5&seed=4")
    drawn = rd.Signs().draw(4, 0, 5, 4)
    spelt = ["".join("+" if sign > 0 else "−" for sign in draw) for draw in drawn]
    scores = [f"{total}/4".replace("-", "−") for total in drawn.sum(axis=1)]
    expect(page.locator("#flow-patterns .signs")).to_have_text(spelt)
    expect(page.locator("#flow-sup .best > :last-child")).to_have_text(scores)
    expect(page.get_by_role("region", name="The 5 draws").locator("td:last-child")).to_have_text(scores)
    expect(page.locator("#tally rect")).to_have_count(len(set(scores)))
    assert value(page, "R") == pytest.approx(drawn.mean()) != 0


def test_tampered_scores_that_are_equal_share_a_bar(page):
    page.goto("/#/engine?n=6&tamper=on")
    expect(page.locator("#patterns td:last-child").first).to_have_text("0/6")
    expect(page.locator("#part-engine")).not_to_contain_text(re.compile(r"\de[−-]\d"))
    # Point i is +1 under i of the 7 thresholds.
    totals = {
        sum(Fraction(2 * i - 7, 7) * (1 if bits >> i - 1 & 1 else -1) for i in range(1, 7))
        for bits in range(64)
    }
    expect(page.locator("#tally rect")).to_have_count(len(totals))


def test_label_vectors_can_be_typed_or_pasted(page):
    page.goto("/#/engine?class=own")
    typed, error = page.get_by_label("Or type or paste them"), page.locator("#engine .error")
    for text, said in [
        ("+-+\n+x-", "Vector 2 has “x”"),
        ("+-+\n+-", "Vector 2 has length 2, and vector 1 has length 3"),
        ("1 0 -1", "mixes"),
        ("0.5 1", "Vector 1 has “.”"),
        ("+" * 11, "the most is 10"),
        ("+\n" * 33, "the most is 32"),
        ("", "Write a label vector"),
    ]:
        typed.fill(text)
        expect(error).to_contain_text(said)
    for text in [
        "+-+\n--+\n",
        "+ − +; − − +",
        "+-+, --+",
        "101 001",
        "1.0\t0.0\t1.0\n0\t0\t1",
        "[[1, -1, +1], [-1, -1, 1]]",
    ]:
        typed.fill("+")
        expect(page.locator("#flow-vectors .signs")).to_have_text(["+"])
        typed.fill(text)
        expect(page.locator("#flow-vectors .signs")).to_have_text(["+−+", "−−+"])
    expect(error).to_be_hidden()
    expect(page).to_have_url(re.compile(r"#/engine\?n=3&class=own&vectors=101_001$"))
    page.get_by_role("button", name="Vector 2, point 1").click()
    expect(typed).to_have_value("+-+\n+-+")


def test_each_part_keeps_its_settings_in_its_address(page):
    def shared(address_ends):
        """What another page shows at this one's address."""
        expect(page).to_have_url(re.compile(address_ends + "$"))
        expect(page.locator("form[aria-busy=true]")).to_have_count(0)
        figures = ".number .value:visible, .problem p[id]:visible"
        with page.context.new_page() as other:  # a reload would find them in the tab's storage
            other.goto(page.url)
            expect(other.locator(figures)).to_have_text(page.locator(figures).all_text_contents())

    page.goto("/")
    page.get_by_role("radio", name="Your own").check()
    page.get_by_label("Or type or paste them").fill("++---+\n-+-+-+")
    page.get_by_role("slider", name="Points, n").press("ArrowLeft")
    page.get_by_role("radio", name="Sample").check()
    shared(r"#/engine\?n=5&class=own&vectors=11000_01010&method=sample&seed=\d+")
    page.get_by_role("link", name="Flexibility").click()
    page.get_by_role("radio", name="Tree").check()
    page.get_by_role("button", name="Flip the coins again").click()
    shared(r"#/flexibility\?family=tree&seed=\d+")
    page.get_by_role("link", name="Bounds").click()
    page.get_by_role("textbox", name="Rows").fill("500")
    page.locator("#law").get_by_role("slider", name="Rows").press("End")
    shared(r"#/calculator\?n=500&law\.n=20000&practice\.seed=\d+")

    page.get_by_role("link", name="The engine").click()
    page.get_by_role("radio", name="Shattering").check()
    expect(page).to_have_url(re.compile("class=shattering"))
    page.go_back()
    expect(page.get_by_role("textbox", name="Rows")).to_have_value("500")
    page.get_by_role("link", name="The engine").click()
    expect(number(page, "R")).to_contain_text(re.compile("1.0.*sampled"))

    page.evaluate("location.hash = '#/engine?n=3&draws=5&class=<b>x'")
    expect_number(page, "R", "0.6667", "exact")
    expect(page.locator("#address-error")).to_contain_text("draws=5, class=<b>x.")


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
    page.get_by_role("textbox", name="Noise accuracy").fill("71")
    expect(page.locator("#calculator .error")).to_have_text(re.compile("between 0.5 and 1, not 71"))
    page.get_by_role("textbox", name="Noise accuracy").fill("0.71")
    page.get_by_role("textbox", name="Training error").fill("0.05")
    page.get_by_role("textbox", name="Goal").fill("0.3")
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


def test_a_decimal_comma_is_read_as_one(page):
    page.goto("/#/calculator")
    error = page.get_by_role("textbox", name="Training error")
    error.clear()
    error.press_sequentially("0,1")
    expect_number(page, "Training error", "0.1000", "given")
    expect(page.get_by_role("slider", name="Training error")).to_have_value("0.1")
    expect(number(page, "Textbook figure").locator(".formula")).to_contain_text("= 0.1 + 0.06 + 3√(")
    error.fill("a tenth")
    expect(page.locator("#calculator .error")).to_contain_text("The training error must be a number")
    expect(error).to_have_attribute("aria-invalid", "true")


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
    second.get_by_role("textbox").press_sequentially("5")
    expect(second.get_by_role("status")).to_be_empty()
    second.get_by_role("button", name="Show me").click()
    expect(second.get_by_role("status")).not_to_be_empty()
    page.get_by_role("button", name="Show me").first.click()
    expect(page.locator(".problem").first).to_contain_text("Divide their mean by 3")
    page.get_by_role("button", name="New numbers").click()
    expect(second.get_by_role("status")).to_be_empty()
    assert page.locator("#problems").text_content() != questions
