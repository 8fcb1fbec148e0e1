"""The HTML page and the SVG files, as headless Chromium lays them out."""

import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from reports import AWKWARD_AS_SHOWN, awkward_result, fixture_path, load, save

pytestmark = pytest.mark.slow

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"),
]
DARK = "--blink-settings=preferredColorScheme=0"

# The report may run no script, so a page around it takes the measurements.
OBSERVER = """<!DOCTYPE html><meta charset="utf-8">%s<pre></pre><script>
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page, contentWindow: view}) => {
    const all = (selector, root = page) => [...root.querySelectorAll(selector)];
    const box = element => element.getBoundingClientRect();
    const cross = (a, b) =>
      a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
    const level = chart => all(":scope > text", chart);
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      charts: all("svg").map(box),
      clipped: all("svg").flatMap(chart => all("text", chart).filter(text =>
        box(text).left < box(chart).left || box(text).right > box(chart).right ||
        box(text).bottom > box(chart).bottom
      ).map(text => text.textContent)),
      colliding: all("svg").flatMap(chart => level(chart).filter(a =>
        level(chart).some(b => a !== b && cross(box(a), box(b)))).map(text => text.textContent)),
      headings: all("h2").map(heading => heading.textContent),
      findings: all(".finding").map(finding => finding.textContent),
      tags: [...new Set(all("body *").map(element => element.localName))],
      paper: view.getComputedStyle(page.body).backgroundColor,
      inks: all("p, td, svg text, .series").map(element => view.getComputedStyle(element).color),
      loaded: view.performance.getEntriesByType("resource").length,
    };
  }));
</script>"""


def observe(unswitch, pages, *flags):
    """One measurement for each (file name, width)."""
    frames = "".join(f'<iframe src="{name}" width="{width}" height="800"></iframe>' for name, width in pages)
    observer = unswitch.write("observer.html", OBSERVER % frames)
    command = [CHROMIUM, *FLAGS, *flags, f"--user-data-dir={unswitch.folder / 'profile'}", observer.as_uri()]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    env = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    dom = subprocess.run(
        command, env=env, capture_output=True, encoding="utf-8", timeout=300, check=True
    ).stdout
    return json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", dom, re.S)[1]))


def luminance(color):
    channels = [int(number) / 255 for number in re.findall(r"\d+", color)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def least_contrast(page):
    pairs = [sorted([luminance(ink), luminance(page["paper"])]) for ink in set(page["inks"])]
    return min((light + 0.05) / (dark + 0.05) for dark, light in pairs)


@needs_chromium
def test_pages_fit_a_phone_and_a_desktop(unswitch):
    names = ["study", "run", "sweep", "advise"]
    for name in names:
        unswitch("report", fixture_path(name), "-o", f"{name}.html")
    unswitch("report", fixture_path("study"), fixture_path("study-again"), "-o", "both.html")
    unswitch("report", save(unswitch, "awkward.json", awkward_result()), "-o", "awkward.html")
    wanted = [(f"{name}.html", width) for name in [*names, "both", "awkward"] for width in (360, 1200)]
    pages = dict(zip(wanted, observe(unswitch, wanted), strict=True))
    for key, page in pages.items():
        assert page["charts"] and page["headings"][0] == "Findings", key
        assert (page["overflow"], page["clipped"], page["colliding"], page["loaded"]) == (0, [], [], 0), key
        assert luminance(page["paper"]) > 0.9 and least_contrast(page) >= 3, key

    assert pages["study.html", 360]["findings"] == [finding["text"] for finding in load("study")["findings"]]
    left, right = pages["both.html", 1200]["charts"][:2]
    assert left["top"] == right["top"] and left["right"] < right["left"]
    assert pages["awkward.html", 360]["findings"] == [AWKWARD_AS_SHOWN]
    assert "img" not in pages["awkward.html", 360]["tags"]


@needs_chromium
def test_the_page_follows_a_dark_theme(unswitch):
    unswitch("report", fixture_path("study"), "-o", "a.html")
    (page,) = observe(unswitch, [("a.html", 1200)], DARK)
    assert luminance(page["paper"]) < 0.05 and least_contrast(page) >= 4.5


def test_the_page_refers_to_nothing_outside_itself(unswitch):
    text = unswitch("report", fixture_path("study"), "--format", "html").stdout
    assert not re.search(r"<script|<link|\bsrc=|href=\"[^#]|url\(|@import|https?:", text)


def test_plot_files_are_the_pages_plots(unswitch):
    result = awkward_result()
    page = unswitch(
        "report", save(unswitch, "a.json", result), "--plots", "new/plots", "--format", "html"
    ).stdout
    files = list((unswitch.folder / "new" / "plots").iterdir())
    assert len(files) == page.count("<svg ") == len(result["plots"]) + 1
    for plot in result["plots"]:
        path = unswitch.folder / "new" / "plots" / f"{plot['name']}.svg"
        assert ElementTree.parse(path).find("{http://www.w3.org/2000/svg}title").text == AWKWARD_AS_SHOWN
        assert path.read_text(encoding="utf-8").split("</style>")[1] in page


def test_lines_differ_in_shape_as_well_as_colour(unswitch):
    unswitch("report", fixture_path("study"), "--plots", ".")
    text = (unswitch.folder / "uniform-depth.svg").read_text(encoding="utf-8")
    looks = set(re.findall(r'series (color\d)".*?"M[\d. ]+(m[^"]+)" class="marker"', text, re.S))
    assert len(looks) == len(dict(looks)) == len(set(dict(looks).values())) == 4
