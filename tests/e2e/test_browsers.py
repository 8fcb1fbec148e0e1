"""The HTML page as headless Chromium and Firefox lay it out, on screens and on paper."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from browsers import Chromium, Firefox
from reports import (
    AWKWARD_AS_SHOWN,
    answered_result,
    awkward_result,
    fixture_path,
    load,
    save,
    slow_down,
    variants,
)

pytestmark = [pytest.mark.slow, pytest.mark.browser]

OBSERVE = (Path(__file__).parent / "observe_page.js").read_text(encoding="utf-8")
ALL_STUDIES = Path(__file__).resolve().parents[2] / "docs" / "results" / "nvidia-h100.json"
PHONE, TABLET, DESKTOP = 390, 1024, 1280


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def browser(request, tmp_path_factory):
    if not request.param.program:
        pytest.skip(f"needs {request.param.__name__} on PATH")
    with request.param(tmp_path_factory.mktemp("profile")) as started:
        yield started


def observe(unswitch, browser, views):
    """Measures each (page, width, theme)."""
    frames = "".join(
        f'<iframe src="{name}.html" width="{width}" height="800" style="color-scheme:{theme}"></iframe>'
        for name, width, theme in views
    )
    browser.open(unswitch.write("observer.html", f"<!DOCTYPE html>{frames}"))
    seen = browser.evaluate(f"[...document.querySelectorAll('iframe')].map(\n{OBSERVE})")
    return dict(zip(views, seen, strict=True))


def luminance(color):
    channels = [int(number) / 255 for number in re.findall(r"\d+", color)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def least_contrast(page):
    pairs = [sorted([luminance(ink), luminance(page["paper"])]) for ink in page["inks"]]
    return min((light + 0.05) / (dark + 0.05) for dark, light in pairs)


def write_pages(unswitch):
    slower, tuned = load("study"), load("run")
    slow_down(variants(slower)[0], 2)
    for number, variant in enumerate(variants(tuned)):
        variant["name"] = f"tiled,THREADS_OF_A_WORKGROUP={64 << number},ITEMS_OF_EACH_THREAD={number + 1}"
    tuned["experiments"][0]["baseline"] = variants(tuned)[0]["name"]
    commands = {
        "studies": ["report", ALL_STUDIES],
        "answered": ["report", save(unswitch, "answered.json", answered_result()), "--details"],
        "both": [
            "report",
            fixture_path("study"),
            save(unswitch, f"{'deep/' * 12}study-again.json", load("study-again")),
        ],
        "awkward": ["report", save(unswitch, "awkward.json", awkward_result())],
        "tuned": ["report", save(unswitch, "tuned.json", tuned)],
        "diff": ["diff", fixture_path("study"), save(unswitch, "slower.json", slower)],
        **{name: ["report", fixture_path(name)] for name in ("sweep", "advise")},
    }
    for name, command in commands.items():
        unswitch(*command, "-o", f"{name}.html", status=int(name == "diff"))
    return list(commands)


def test_pages_fit_a_phone_and_a_desktop_in_both_themes(unswitch, browser):
    views = [
        (name, *view) for name in write_pages(unswitch) for view in [(PHONE, "dark"), (DESKTOP, "light")]
    ]
    pages = observe(unswitch, browser, [*views, ("both", TABLET, "light")])
    for (name, _, theme), page in pages.items():
        assert (page["overflow"], page["loaded"]) == (0, 0), name
        assert not page["clipped"] + page["colliding"] + page["broken_words"], name
        assert name == "diff" or (page["charts"] and page["smallest_plot_text"] >= 10.5), name
        if theme == "dark":
            assert luminance(page["paper"]) < 0.05 and least_contrast(page) >= 4.5, name
        else:
            assert luminance(page["paper"]) > 0.9 and least_contrast(page) >= 3, name

    answered = pages["answered", DESKTOP, "light"]
    main_plot, first_plot = answered["charts"][:2]
    assert main_plot["bottom"] < 800
    assert (
        abs(answered["keys"][0]["top"] - first_plot["top"]) < 1
        and answered["keys"][0]["right"] < first_plot["left"]
    )

    left, right = pages["both", DESKTOP, "light"]["charts"][:2]
    assert abs(left["top"] - right["top"]) < 1 and left["right"] < right["left"]
    for page in (pages["both", PHONE, "dark"], pages["both", DESKTOP, "light"]):
        assert page["table"]["top"] < -100 and abs(page["header"]["top"]) < 1
        assert re.search(
            r"A: NVIDIA H200 .*study\.json.*B: NVIDIA H200 .*study-again\.json", page["header"]["text"]
        )

    awkward = pages["awkward", PHONE, "dark"]
    assert AWKWARD_AS_SHOWN in awkward["findings"] and "img" not in awkward["tags"]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext (poppler-utils)")
def test_every_figure_of_every_table_is_on_the_a4_pages(unswitch, browser):
    unswitch("report", ALL_STUDIES, "-o", "a.html")
    browser.open(unswitch.folder / "a.html")
    cells = browser.evaluate(
        "[...document.querySelectorAll('section > table td')].map(cell => cell.textContent)"
    )
    pdf = unswitch.write("a.pdf", browser.print_on_a4())
    printed = subprocess.run(
        ["pdftotext", "-bbox", pdf, "-"], capture_output=True, text=True, check=True
    ).stdout
    words = re.findall(r'yMin="([\d.]+)" xMax="([\d.]+)" yMax="([\d.]+)">(.*?)</word>', printed)
    # A browser would rather shrink a page than cut it, so only words of a readable size count.
    whole = " ".join(
        word for top, right, bottom, word in words if float(right) < 575 and float(bottom) - float(top) > 7.5
    )
    wanted = Counter(re.findall(r"\d[\d.±]*", " ".join(cells)))
    missing = wanted - Counter(re.findall(r"\d[\d.±]*", whole))
    assert not missing and wanted.total() > 1000
