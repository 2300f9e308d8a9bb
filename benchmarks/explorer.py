"""How long the explorer takes to answer a slider, from the input event to the painted frame, in Chromium.

Each slider visits all its positions, with the other controls at their most costly.
"""

import statistics
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests" / "helpers"))
from explorer_support import browser, explorer

_SWEEP = """async (slider) => {
  const form = slider.form;
  const answered = () => new Promise((done) => {
    const watch = new MutationObserver(() => form.ariaBusy === "false" && done(watch.disconnect()));
    watch.observe(form, { attributeFilter: ["aria-busy"] });
  });
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const times = [];
  for (let turn = 0; turn < 3; turn++) {
    slider.value = slider.min || 0;
    for (let last; last !== slider.value; slider.stepUp()) {
      last = slider.value;
      const [start, answer] = [performance.now(), answered()];
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await answer;
      await painted();
      if (form.querySelector(".error").textContent) throw new Error(form.querySelector(".error").textContent);
      times.push(performance.now() - start);
    }
  }
  return times;
}"""
# A sweep leaves its slider at the top, where the next one finds it.
SWEEPS = [
    ("Engine: n, shattering class", "engine", ["shattering"], "#engine [name=n]"),
    ("Engine: draws, n = 10", "engine", ["sample"], "#engine [name=draws]"),
    ("Engine: n, 10,000 draws", "engine", [], "#engine [name=n]"),
    ("Flexibility: n", "flexibility", [], "#flexibility [name=n]"),
    ("Flexibility: label noise, n = 200", "flexibility", [], "#flexibility [name=flipped]"),
    ("Flexibility: kernel SVM, n = 200", "flexibility", [], "#flexibility [name=level]"),
    ("Flexibility: tree, n = 200", "flexibility", ["tree"], "#flexibility [name=level]"),
    ("Bounds: rows", "calculator", [], "#calculator [data-for=n]"),
    ("Bounds: the linear law's B", "calculator", [], "#law [name=radius]"),
]

with explorer() as (_, address), browser() as launched:
    page = launched.new_page(viewport={"width": 1320, "height": 900})
    page.goto(address)
    page.wait_for_selector("#witness[data-state=passed]", timeout=120_000)
    print("| Slider | Median | Slowest |\n|---|---|---|")
    for label, part, choices, slider in SWEEPS:
        page.click(f"nav [data-part={part}]")
        for choice in choices:
            page.check(f"[value={choice}]")
        page.locator(slider).scroll_into_view_if_needed()
        page.wait_for_selector("form[aria-busy=true]", state="detached")
        times = page.locator(slider).evaluate(_SWEEP)
        print(f"| {label} | {statistics.median(times):.0f} ms | {max(times):.0f} ms |")
