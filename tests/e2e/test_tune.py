"""`unswitch tune`, on a shader whose best values, wrong ones and impossible ones are planted."""

import html
import json
import re
import shlex
import signal
import subprocess
import time

import jsonschema
import pytest
import yaml
from conftest import over_stand_in

# It works in place, so a trial that began from what another left would be wrong.
PLANTED = """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const int A = 1;
layout(constant_id = 1) const int B = 0;
layout(push_constant) uniform Push { uint zero; int best; };
layout(binding = 0) buffer Data { uint data[]; };
shared uint scratch[A == 6 ? 1 << 20 : 1];
#ifdef BROKEN
#if BROKEN
#error as planted
#endif
#endif
void main() {
    uint x = gl_GlobalInvocationID.x;
    scratch[zero] = 0;
    barrier();
    for (int i = 0; i < (A == 5 ? 0 : 20 + 10000 * abs(A - best)); i++) x = x * x + 1;
    data[gl_GlobalInvocationID.x] += (A == 5 ? 2 : 1) + (x + uint(B) + scratch[zero]) * zero;
}
"""
INPUTS = ("planted.comp", "--push=zero=0,best=3", "--buffer=0=u32:1K:index", "--threads=1K", "--max-time=0.5")
TUNE = ("tune", *INPUTS)
CASE = {"shader": "planted.comp", "buffers": {0: "u32:1K:index"}, "threads": "1K", "max-time": 0.5}


@pytest.fixture(autouse=True)
def _planted(unswitch, monkeypatch):
    unswitch.write("planted.comp", PLANTED)
    for name, value in over_stand_in(fault_clock="planted").items():
        monkeypatch.setenv(name, value)


def tuning_of(result):
    return result["experiments"][0]["tuning"]


def outcomes(result, key="A"):
    """A slow point may or may not be dropped."""
    points = tuning_of(result)["points"]
    return {point["values"][key]: point["outcome"].replace("dropped", "timed") for point in points}


def write_case(unswitch, **keys):
    unswitch.write("case.yaml", yaml.safe_dump(CASE | keys, sort_keys=False))


def test_the_best_right_point_wins_and_is_confirmed(unswitch):
    table = unswitch(*TUNE, "--tune=A=1..6", "-o", "out.json", "-o", "out.html", "--plots", "plots").stdout
    result = json.loads((unswitch.folder / "out.json").read_text())
    schema = json.loads((unswitch.root / "docs/schema/result.schema.json").read_text())
    jsonschema.validate(result, schema)
    tuning = tuning_of(result)
    assert (tuning["best"], tuning["tried"], tuning["space"], tuning["confirmed"]) == ({"A": 3}, 6, 6, True)
    assert list(outcomes(result).items())[0] == (1, "timed")
    assert outcomes(result) == {1: "timed", 2: "timed", 3: "timed", 4: "timed", 5: "wrong", 6: "skipped"}
    baseline, winner, *others = result["experiments"][0]["variants"]
    assert (baseline["name"], winner["name"], winner["verdict"]) == ("A=1", "A=3", "faster")
    assert sorted(other["name"] for other in others) == ["A=2", "A=4"] and winner["compile_ns"] is None
    assert table.split("\n\n")[1].startswith("Use A=3: it takes 0.") and "shared memory" in table
    assert unswitch("report", "out.json").stdout.count(table.split("\n\n", 1)[1]) == 1
    page = (unswitch.folder / "out.html").read_text()
    assert "Progress of the search" in page and "Time against A" in page
    assert (unswitch.folder / "plots/progress.svg").read_text().count('class="dot"') == 1 + 4
    assert shlex.split(tuning["paste"]) == ["--spec", "A=3"]


def test_the_page_compares_samples_in_their_pairs(unswitch):
    result = unswitch.json(*TUNE, "--tune=A=2,3")
    times = [1e6, 2e6, 4e6, 8e6] * 4
    for variant in result["experiments"][0]["variants"]:
        variant["samples_ns"] = times if variant["name"] == "A=3" else times[1:] + times[:1]
    unswitch.write("paired.json", json.dumps(result))
    for form in ("table", "html"):
        text = html.unescape(
            re.sub("<[^>]*>", " ", unswitch("report", "paired.json", "--format", form).stdout)
        )
        assert re.search(r"present .* (2\.00±\S+|to 2\.0\d) [▲?]", text), (
            text
        )  # sorted, they would be the same


def test_pasted_lines_replace_those_of_the_case(unswitch):
    keys = {"let": {"N": "1K", "X": 0}, "spec": {0: 1, "B": "X*(N+1)"}, "push": {"zero": 0, "best": 3}}
    write_case(unswitch, **keys, tune={"A": "1,3", "X": 7})
    pasted = yaml.safe_load(tuning_of(unswitch.json("tune", "case.yaml"))["paste"])
    assert pasted == {"let": {"N": "1K", "X": 7}, "spec": {0: 3, "B": "X*(N+1)"}}
    write_case(unswitch, **keys | pasted, tune={"A": "1,3", "X": 7})
    assert unswitch.json("tune", "case.yaml")["findings"][0]["text"].startswith("Keep A=3,X=7")


def test_keys_that_flags_tune_are_pasted_as_flags(unswitch):
    write_case(unswitch, push={"zero": 0, "best": 3})
    result = unswitch.json("tune", "case.yaml", "--let=X=1", "--spec=A=X", "--tune=X=1,3")
    assert shlex.split(tuning_of(result)["paste"]) == ["--let", "X=3"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--tune=A=1,5"], "no other point of the space"), (["--tune=A=1..4", "--trials=1"], "search ended")],
)
def test_present_values_without_a_rival_are_not_called_the_best(unswitch, flags, cause):
    answer = unswitch.json(*TUNE, *flags)["findings"][0]["text"]
    assert answer.startswith("Nothing was compared") and cause in answer


def test_present_values_that_are_best_are_kept(unswitch):
    result = unswitch.json(*TUNE, "--spec=A=3", "--tune=A=1,2")
    assert tuning_of(result)["present"] == {"A": 3}
    assert tuning_of(result)["best"] == {"A": 3} and tuning_of(result)["tried"] == 2
    assert result["findings"][0]["text"].startswith("Keep A=3")
    unswitch.write("kept.json", json.dumps(result))
    assert re.search(r"(?m)^A +3 +\S+× +1 +3$", unswitch("report", "kept.json").stdout)  # its only good value


def test_wrong_present_values_end_the_run(unswitch):
    unswitch.write("zeros.bin", bytes(4096))
    done = unswitch(*TUNE, "--tune=A=1..3", "--expect=0=zeros.bin", status=1)
    assert "the present values, A=1, are wrong" in done.stderr


def test_outputs_that_already_hold_their_results_are_refused(unswitch):
    unswitch.write("planted.comp", PLANTED.replace("] += (A", "] = (A"))
    unswitch.write("ones.bin", bytes([1, 0, 0, 0]) * 1024)
    command = [*TUNE, "--tune=A=1,2", "--expect=0=ones.bin"]
    assert "already hold" in unswitch(*command, "--buffer=0=u32:@ones.bin", status=1).stderr
    assert tuning_of(unswitch.json(*command, "--buffer=0=u32:1K:zero"))["tried"] == 2


def test_an_output_that_partly_holds_its_result_is_warned_of(unswitch):
    unswitch.write("planted.comp", PLANTED.replace("] += (A", "] = (A"))
    unswitch.write("half.bin", bytes(2048) + bytes([1, 0, 0, 0]) * 512)
    command = [*TUNE, "--let=N=1K", "--threads=N", "--tune=N=512,1K", "--tune=A=3"]
    assert "change only 512 of the 1024" in unswitch(*command, "--buffer=0=u32:@half.bin").stdout
    result = unswitch.json(*command, "--buffer=0=u32:1K:zero")
    assert tuning_of(result)["best"] == {"N": 1024, "A": 3}
    assert "change only" not in str(result["experiments"][0]["warnings"])


@pytest.mark.parametrize(
    ("key", "fix"), [("define:BROKEN=0", "-D BROKEN=0"), ("best=3", "--push best=3")], ids=["macro", "member"]
)
def test_a_key_without_a_present_value_is_warned_of(unswitch, key, fix):
    write_case(unswitch, push={"zero": 0} | ({} if "best" in key else {"best": 3}))

    def warnings(*flags):
        return str(unswitch.json("tune", "case.yaml", "--tune", key, *flags)["experiments"][0]["warnings"])

    assert f"add {fix.split('=')[0]}=VALUE" in warnings()
    assert "no value" not in warnings(*fix.split())


def test_a_trillion_combinations_with_few_valid_ones(unswitch):
    lets = dict.fromkeys("PQRSTU", 1) | {"SUM": "P+Q", "TWICE": "2*SUM"}
    write_case(
        unswitch,
        let=lets | {"Q": 99, "S": 99, "U": 99},
        spec={"B": "0*(P+Q+R+S+T+U)"},
        push={"zero": 0, "best": 1},
        tune=dict.fromkeys("PQRSTU", "0..99"),
        where=["TWICE == 200 && Q+R == 100", "R+S == 100", "S+T == 100", "T+U == 100", "100 % P == 0"],
    )
    tuning = tuning_of(unswitch.json("tune", "case.yaml", "--trials=5"))
    assert (tuning["combinations"], tuning["space"], tuning["space_is_estimate"]) == (1e12, 8, False)
    assert len({point["values"]["P"] for point in tuning["points"]}) == 5
    for values in (point["values"] for point in tuning["points"]):
        assert 100 % values["P"] == 0 and values["P"] == values["T"] == 100 - values["U"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "nothing is tuned"),
        (
            ["--tune=A=1..4,B=0..3", "--where=A>2", "--where=A*B==5", "--where=B<9"],
            "meet A*B==5 and the cond",
        ),
        (["--let=WIDTH=1", "--spec=A=WIDTH", "--tune=WIDHT=1,2"], "Did you mean the let WIDTH?"),
        (["--tune=A=1..4", "--where=C>2"], "'C' is not a number"),
        (["--tune=A=1..4", "--where=1<A<3"], "compares a comparison"),
        (["--tune=A=1..4", "--trials=0"], "--trials: expected a whole number from 1"),
        (["--tune=A=1..4", "--log=planted.comp"], "--log planted.comp: damaged, or not JSON"),
        (["--tune=A=1..4", "--log=a.json", "-o", "./a.json"], "--log and -o both name a.json"),
        (["--tune=A=1..4", "--sweep=B=0..64"], "tune takes at most 64"),
        (["a.yaml", "b.yaml"], "tune takes one case"),
        (["."], "is a folder, and tune takes one case"),
    ],
)
def test_bad_input_is_refused(unswitch, flags, message):
    assert message in unswitch(*TUNE, *flags, status=2).stderr
    assert (unswitch.folder / "planted.comp").read_text() == PLANTED


def test_present_values_that_break_a_condition_are_never_run(unswitch):
    experiment = unswitch.json(*TUNE, "--spec=A=5", "--tune=A=3..5", "--where=A!=5")["experiments"][0]
    assert "A=5 does not meet A!=5" in " ".join(experiment["warnings"])
    assert experiment["tuning"]["best"] == {"A": 3}


def test_macros_forms_and_the_subgroup_size_are_keys(unswitch):
    flags = ["--tune=define:BROKEN=0,1", "--tune=subgroup-size=128", "--vary=B", "--forms=spec,ubo"]
    result = unswitch.json(*TUNE, "--spec=A=3", *flags[:1], *flags[2:], "--tune=best=3")
    points = {(p["values"]["form"], p["values"]["define:BROKEN"]): p for p in tuning_of(result)["points"]}
    assert [point["ratio"] is None for _, point in sorted(points.items())] == [False, True, False, True]
    assert "as planted" in points["ubo", 1]["reason"]
    result = unswitch.json(*TUNE, flags[1])
    assert tuning_of(result)["best"] == {"subgroup-size": "usual"}
    assert outcomes(result, "subgroup-size") == {128: "skipped"}


def test_a_variant_has_only_its_own_keys(unswitch):
    unswitch.write(
        "plain.comp", PLANTED.replace("layout(constant_id = 0) const int A = 1", "const int A = 2")
    )
    variants = [{"name": "tiled"}, {"name": "plain", "shader": "plain.comp"}]
    write_case(unswitch, push={"zero": 0, "best": 3}, variants=variants, tune={"A": "1..4"}, where=["A != 4"])
    tuning = tuning_of(unswitch.json("tune", "case.yaml"))
    assert tuning["space"] == 4 and {"variant": "plain"} in [point["values"] for point in tuning["points"]]
    assert tuning["best"] == {"variant": "tiled", "A": 3}
    assert yaml.safe_load(tuning["paste"]) == {"spec": {"A": 3}}


def test_each_shape_has_its_best_and_all_a_single_choice(unswitch):
    shapes = [{"name": name, "push": {"best": best}} for name, best in [("x", 2), ("y", 4), ("z", 4)]]
    write_case(unswitch, push={"zero": 0}, shapes=shapes, tune={"A": "1..4"})
    result = unswitch.json("tune", "case.yaml")
    tunings = [experiment["tuning"] for experiment in result["experiments"]]
    assert [tuning["best"]["A"] for tuning in tunings] == [2, 4, 4]
    assert all(tuning["best_overall"] == {"A": 4} for tuning in tunings)
    assert re.search(
        r"is A=4: by the shape, it takes about 0\.\d+× to .* costs most for shape=x",
        result["findings"][0]["text"],
    )


@pytest.mark.parametrize("own", [{"spec": {"A": 4}}, {"let": {"X": 4}}], ids=["key", "let"])
def test_each_shape_has_its_own_present_values(unswitch, own):
    keys = {"let": {"X": 2}, "spec": {"A": "X"}, "push": {"zero": 0, "best": 3}}
    write_case(unswitch, **keys, shapes=[{"name": "x"}, {"name": "y"} | own], tune={"A": "2,3"})
    tunings = [experiment["tuning"] for experiment in unswitch.json("tune", "case.yaml")["experiments"]]
    assert [tuning["present"] for tuning in tunings] == [{"A": 2}, {"A": 4}]
    assert tunings[0]["best_overall"] == {"A": 3}


def test_forms_of_one_point_are_not_called_the_same_shader(unswitch):
    experiment = unswitch.json(*TUNE, "--vary=B", "--spec=A=3", "--tune=A=3")["experiments"][0]
    assert len(experiment["variants"]) == 2 and "same shader" not in str(experiment["warnings"])


def test_a_damaged_log_is_refused_and_kept(unswitch):
    command = [*TUNE, "--tune=A=2,3", "--log=log.json"]
    unswitch(*command)
    text = (unswitch.folder / "log.json").read_text()
    log = json.loads(text)
    for damaged, cause in [
        (text[:-20], "not JSON"),
        (json.dumps(log | {"device": None}), "names no device"),
        (json.dumps(log | {"trials": log["trials"] * 2}), "trial 3 repeats"),
        (json.dumps(log | {"trials": [log["trials"][0] | {"ratios": []}]}), "trial 1 does not have"),
    ]:
        unswitch.write("log.json", damaged)
        assert re.search(f"{cause}.*give --log a new file", unswitch(*command, status=2).stderr)
        assert (unswitch.folder / "log.json").read_text() == damaged


def test_a_finalist_that_turns_out_wrong_is_counted_so(unswitch):
    command = [*TUNE, "--tune=A=3,5", "--log=log.json"]
    unswitch(*command)
    log = json.loads((unswitch.folder / "log.json").read_text())
    log["trials"] = [trial | {"outcome": "timed", "ratios": [0.1]} for trial in log["trials"]]
    unswitch.write("log.json", json.dumps(log))
    result = unswitch.json(*command)
    assert outcomes(result) == {3: "timed", 5: "wrong"} and tuning_of(result)["tried"] == 2
    assert [variant["name"] for variant in result["experiments"][0]["variants"]] == ["A=1", "A=3"]
    assert '"wrong"' in (unswitch.folder / "log.json").read_text()


def test_a_log_resumes_and_is_only_for_its_own_case(unswitch):
    command = [*TUNE, "--tune=A=1..5", "--log=log.json"]
    first = tuning_of(unswitch.json(*command, "--trials=3"))["points"]
    second = tuning_of(unswitch.json(*command))
    assert len(first) == 3 and second["points"][:3] == first and second["tried"] == 5
    assert tuning_of(unswitch.json(*command, "--where=A!=3", "--tune=A=1..4"))["tried"] == 3
    log = (unswitch.folder / "log.json").read_text()
    assert "other inputs" in unswitch(*command, "--push=best=2", status=2).stderr
    unswitch.write("other.json", json.dumps(json.loads(log) | {"device": "Another"}))
    assert "its times are for Another" in unswitch(*command, "--log=other.json", status=2).stderr
    unswitch.write("planted.comp", PLANTED.replace("10000", "10001"))
    assert "another shader" in unswitch(*command, status=2).stderr
    assert (unswitch.folder / "log.json").read_text() == log


@pytest.mark.parametrize("device", [{}, {"fault": "discrete"}], ids=["software", "discrete"])
@pytest.mark.slow
def test_a_crash_among_builds_is_pinned_on_its_point(faulty, device):
    done, _ = faulty(*TUNE, "--tune=A=1..4", "--jobs=3", "--format=json", status=0, fatal_value=2, **device)
    result = json.loads(done.stdout)
    assert outcomes(result) == {1: "timed", 2: "crashed", 3: "timed", 4: "timed"}
    assert tuning_of(result)["best"] == {"A": 3}


def test_a_crash_of_the_present_values_ends_the_run(faulty):
    done, _ = faulty(*TUNE, "--tune=A=1..4", status=3, fatal_value=1)
    assert "crashed" in done.stderr


@pytest.mark.parametrize(("fault", "reason"), [("hang", "did not return"), ("lost", "lost")])
@pytest.mark.slow
def test_the_search_outlives_a_failure_of_the_driver(faulty, fault, reason):
    command = [*TUNE, "--tune=A=2..4", "--jobs=1", "--timeout=2", "--format=json"]
    _, calls = faulty(*command, status=0)
    last = calls.count("vkCreateComputePipelines")
    done, _ = faulty(*command, status=0, fault=fault, fault_call="vkCreateComputePipelines", fault_at=last)
    *right, failed = tuning_of(json.loads(done.stdout))["points"]
    assert failed["outcome"] == "crashed" and reason in failed["reason"].lower()
    assert len(right) == 2 and all(point["ratio"] for point in right)


@pytest.mark.slow
def test_a_budget_ends_a_search_that_has_far_to_go(unswitch):
    tuning = tuning_of(unswitch.json(*TUNE, "--tune=A=1..4,B=0..999", "--budget=3"))
    assert tuning["confirmed"] and 1 <= tuning["tried"] < 4000


@pytest.mark.slow
def test_an_interrupt_reports_the_best_so_far(unswitch):
    log = unswitch.folder / "log.json"
    command = unswitch.command(*TUNE, "--tune=A=3,B=0..999", "--trials=1000", "--log", log, "--format=json")
    with subprocess.Popen(command, cwd=unswitch.folder, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not log.exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate()[0])
    tuning = tuning_of(result)
    assert process.returncode == 130 and result["incomplete"] and not tuning["confirmed"]
    assert tuning["best"]["A"] == 3 and "not confirmed" in result["findings"][0]["text"]
    assert len(json.loads(log.read_text())["trials"]) == tuning["tried"]
