"""What the HTML page and the SVG files say. test_browsers.py has how they look."""

import re
from xml.etree import ElementTree

from reports import AWKWARD_AS_SHOWN, answered_result, awkward_result, fixture_path, load, make_wrong, save


def page_of(unswitch, result, *flags):
    return unswitch("report", save(unswitch, "a.json", result), "--format", "html", *flags).stdout


def words(html):
    return " ".join(re.sub("<.*?>", " ", html).split())


def links(page):
    """The text of each link, and that of the line where it leads."""
    return {
        words(text): words(re.search(f'<\\w+[^>]* id="{anchor}">.*', page)[0])
        for anchor, text in re.findall(r'<a href="#(.*?)">(.*?)</a>', page)
    }


def test_the_page_opens_with_the_answers_and_the_main_plot(unswitch):
    page = page_of(unswitch, answered_result())
    top, first, second = page.split("<body>")[1].split("<section")
    assert re.search(
        r"specialization constant .*push constant .*Is uniform costly\? Yes, uniform is\. "
        r"A uniform switch .* spec the baseline Is again costly\? Yes, again is\. Contents uniform again",
        words(top),
    )
    assert top.count("<svg") == 1 and "Why?" not in top
    assert re.search(
        r"Yes, uniform is\. .*Variants spec the baseline Parameters depth steps .*Why\? So\.", words(first)
    )
    assert links(page)["Show the row behind this answer"].startswith("f32 plain 1 64 1 ")
    assert "Yes, uniform" not in second


def test_an_old_file_shows_every_finding(unswitch):
    result = load("study")
    text = words(page_of(unswitch, result)).replace("&quot;", '"')
    assert "Study uniform" in text and all(finding["text"] in text for finding in result["findings"])


def test_the_banner_names_a_wrong_variant_and_leads_to_its_reason(unswitch):
    result = answered_result()
    experiment = result["experiments"][-1]
    make_wrong(experiment["variants"][1], "element 7 differs")
    subject = f"push wrong in {experiment['id']}"
    assert links(page_of(unswitch, result))[f"again: {subject}"] == f"{subject} : element 7 differs"


def test_a_list_that_is_cut_short_says_where_the_page_has_it_whole(unswitch):
    result = load("study")
    result["experiments"][0]["warnings"] = [f"Doubt {number}." for number in range(9)]
    for flags, fold in [([], "<details>"), (["--details"], "<details open>")]:
        short, whole = page_of(unswitch, result, *flags).split(fold)
        assert "“Every variant in full” lists them all" in short and "--details" not in short
        assert "Doubt 8." not in short and "Doubt 8." in whole


def test_a_command_in_a_sentence_is_set_as_code(unswitch):
    page = page_of(unswitch, load("advise"))
    assert "<code>unswitch run --tune</code>" in page and "`" not in page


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
