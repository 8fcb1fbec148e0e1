"""What the tests of reports share: the kept result files, and one full of awkward names."""

import json
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
AWKWARD = "=1+1 <img src=x> </svg> & \"q\" 'a' | `b` *c* [d](e) @f, µ推\x1b[2J"
AWKWARD_AS_SHOWN = AWKWARD.replace("\x1b", "\\x1b")


def fixture_path(name):
    return FIXTURES / "0.1" / f"{name}.json"


def load(name):
    return json.loads(fixture_path(name).read_text(encoding="utf-8"))


def save(unswitch, name, result):
    return unswitch.write(name, json.dumps(result))


def variants(result):
    return [variant for experiment in result["experiments"] for variant in experiment["variants"]]


def slow_down(variant, factor):
    variant["median_ns"] *= factor
    variant["samples_ns"] = [sample * factor for sample in variant["samples_ns"]]


def make_wrong(variant, reason):
    variant.update(status="wrong", reason=reason, median_ns=None, ratio=None, verdict=None, samples_ns=[])


def answered_result():
    """Two studies, `uniform` and `again`, each with a key and answers."""
    result = {**load("study"), "experiments": [], "plots": [], "findings": [], "studies": []}
    for name in ("uniform", "again"):
        study = json.loads(json.dumps(load("study")).replace('"uniform', f'"{name}'))
        result["experiments"] += study["experiments"]
        result["plots"] += study["plots"]
        question, source = f"Is {name} costly?", study["experiments"][2]["id"]
        terms = {
            "variants": [{"name": "spec", "meaning": "the baseline"}],
            "params": [{"name": "depth", "meaning": "steps"}],
        }
        result["studies"].append({"name": name, "question": question, **terms})
        for asked, answer in [(question, f"Yes, {name} is."), ("Why?", "So.")]:
            parts = {"question": asked, "answer": answer, "experiment": source}
            result["findings"].append({"study": name, "text": f"{asked} {answer}", **parts})
    return result


def awkward_result():
    """A study with AWKWARD in every place that takes a name."""
    result = load("study")
    result["device"].update(name=AWKWARD, driver=AWKWARD)
    result["settings"]["command"] += [AWKWARD, "```"]
    result["findings"] = [{"study": AWKWARD, "text": AWKWARD}]
    for plot in result["plots"]:
        plot.update(study=AWKWARD, title=AWKWARD, x_label=AWKWARD, marks=[{"x": 4, "label": AWKWARD}])
    for experiment in result["experiments"]:
        experiment.update(study=AWKWARD, warnings=[AWKWARD])
        experiment["params"][AWKWARD] = AWKWARD
        experiment["variants"][1].update(name=AWKWARD, note=AWKWARD, driver_statistics={AWKWARD: AWKWARD})
        make_wrong(experiment["variants"][2], f"{AWKWARD}\n```\n{AWKWARD}")
    return result
