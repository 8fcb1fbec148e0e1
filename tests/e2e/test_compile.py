"""`compile` and `study --target`, on the real compilers of the Mesa that is installed."""

import csv
import io
import json
import os
from pathlib import Path

import jsonschema
import pytest
from conftest import ROOT, Tool
from reports import FIXTURES, variants

BLUR = ROOT / "examples" / "blur.comp"
HELD = ROOT / "tests" / "e2e" / "held_values.comp"
SCHEMA = json.loads((ROOT / "docs" / "schema" / "result.schema.json").read_text())
AMD = ("--target", "amd:navi21")
FIVE_FORMS = ("--vary", "RADIUS", "--forms", "spec,push,ubo,baked,hoisted", "--values", "RADIUS=1..4")
NO_DRIVER = {"VK_ICD_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"}


@pytest.fixture(scope="session")
def targets(tmp_path_factory):
    listed = Tool(tmp_path_factory.mktemp("targets")).json("compile", "--list")
    return {target["name"]: target for target in listed["targets"]}


def need(targets, name):
    if not targets[name]["works"]:
        pytest.skip(f"{name} takes {targets[name]['needs']}")


@pytest.fixture
def amd(unswitch, targets):
    need(targets, "amd:navi21")
    return unswitch


def by_name(experiment):
    return {variant["name"]: variant for variant in experiment["variants"]}


def test_debian_12s_mesa_has_amd_targets(targets):
    """So that a fault in reaching them cannot pass for a reason to skip."""
    manifests = Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json")
    if not any('"1.3.230"' in path.read_text() for path in manifests) or "VK_DRIVER_FILES" in os.environ:
        pytest.skip("the driver is not the RADV of Mesa 22.3")
    for name in ("amd:polaris10", "amd:vega10", "amd:navi10", "amd:navi21", "amd:navi31"):
        assert targets[name]["route"] == "null device" and targets[name]["needs"] is None


def test_five_forms_for_several_chips_need_no_inputs_and_repeat_exactly(amd):
    arguments = ("compile", BLUR, *FIVE_FORMS, "--target", "amd:vega10,amd:navi31")
    result = amd.json(*arguments)
    jsonschema.validate(result, SCHEMA)
    assert [each["params"] for each in result["experiments"]] == [
        {"target": "amd:vega10"},
        {"target": "amd:navi31"},
    ]
    assert result["experiments"] == amd.json(*arguments, "--jobs", 1)["experiments"]
    for experiment in result["experiments"]:
        forms = by_name(experiment)
        assert list(forms) == ["spec", "push", "ubo", "baked", "hoisted"]
        assert forms["baked"]["code_hash"] == forms["spec"]["code_hash"] != forms["push"]["code_hash"]
        assert forms["hoisted"]["code_bytes"] > forms["spec"]["code_bytes"] > forms["push"]["code_bytes"]
    first, second = (each["variants"][0]["code_hash"] for each in result["experiments"])
    assert first != second
    for variant in variants(result):
        assert variant["registers"] == variant["driver_statistics"]["VGPRs"]
        assert [variant[key] for key in ("median_ns", "compile_ns", "verdict", "ratio")] == [None] * 4
    assert "baked compiles to the same code as spec." in [each["text"] for each in result["findings"]]


@pytest.mark.parametrize("name", ["amd:navi21", "nvk:ga102", "adreno:a750", "apple:m1"])
def test_the_figures_mean_the_same_on_every_driver(unswitch, targets, name):
    need(targets, name)
    result = unswitch.json("compile", HELD, "--tune", "HELD=48,300", "--target", name)
    few, some, many = variants(result)
    assert (few["occupancy"], few["spills"]) == (1, 0) and few["registers"] <= 24
    assert 48 <= some["registers"] <= 128 and some["spills"] == 0
    assert many["spills"] > 0 and many["occupancy"] < 0.5
    assert many["code_bytes"] >= 300 * 8  # each value is loaded, multiplied and stored


@pytest.mark.parametrize("name", ["amd:navi21", "nvk:ga102", "adreno:a750", "apple:m1"])
def test_shared_memory_lowers_occupancy_or_leaves_it_unknown(unswitch, targets, name):
    need(targets, name)
    unswitch.write(
        "tile.comp",
        """#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint SIZE = 64;
layout(binding = 0) buffer Data { uint data[]; };
shared uint tile[SIZE];
void main() {
    tile[gl_LocalInvocationID.x] = data[gl_GlobalInvocationID.x];
    barrier();
    data[gl_GlobalInvocationID.x] = tile[data[0]];
}
""",
    )
    result = unswitch.json("compile", "tile.comp", "--tune", "SIZE=8192", "--target", name)
    small, large = (each["occupancy"] for each in variants(result))
    if name.startswith(("nvk", "apple")):
        assert small is large is None
    else:
        assert large < small / 4 and "lower occupancy" in result["findings"][0]["text"]


def test_no_format_speaks_of_speed_and_a_saved_result_reads_the_same(amd):
    outputs = ("-o", "r.json", "-o", "r.html", "-o", "r.md", "-o", "r.csv")
    table = amd("compile", BLUR, *FIVE_FORMS, *AMD, *outputs).stdout
    assert amd("report", "r.json").stdout == table
    for text in (table, (amd.folder / "r.md").read_text(), (amd.folder / "r.html").read_text()):
        assert "same code as" in text and "occupancy" in text and "nothing was timed" in text
        assert not any(word in text for word in ("faster", "slower", "µs", " ms", "Measure"))
    rows = list(csv.DictReader(io.StringIO((amd.folder / "r.csv").read_text())))
    assert {(row["param_target"], row["spills"], row["occupancy"], row["median_ns"]) for row in rows} == {
        ("amd:navi21", "0", "1", "")
    }
    assert "NAVI21" in rows[0]["device"].upper()
    both = amd("report", "r.json", FIXTURES / "0.1" / "run.json").stdout
    assert "same code as" in both and "verdict" in both


def test_without_a_target_a_device_that_says_nothing_gives_way_to_amd(amd):
    lavapipe = {"VK_LOADER_DRIVERS_SELECT": "*lvp*"}
    assert amd.json("compile", BLUR, env=lavapipe)["targets"][0]["name"] == "amd:navi21"
    assert "reports nothing" in amd("compile", BLUR, "--device", "llvmpipe", status=3).stderr


def test_only_a_member_that_becomes_a_constant_needs_a_value(amd):
    assert "--push n=<u32>" in amd("compile", BLUR, "--vary", "n", *AMD, status=2).stderr
    for flags in (["--push", "n=4096"], ["--forms", "push,ubo"], ["--forms", "hoisted", "--values", "n=1,2"]):
        compiled = variants(amd.json("compile", BLUR, "--vary", "n", *flags, *AMD))
        assert [(each["status"], each["note"]) for each in compiled] == [("ok", None)] * 2


def test_a_case_needs_none_of_its_data(amd):
    amd.write(
        "case.yaml",
        f"shader: {BLUR}\nbuffers: {{0: 'f32:@gone.npy'}}\nexpect: {{1: gone.npy}}\ncheck: true\n"
        "sweep: {RADIUS: [1, 2]}\ntarget: [amd:navi21]\nisa: code\n",
    )
    ids = [each["id"] for each in amd.json("compile", "case.yaml")["experiments"]]
    assert ids == ["blur/RADIUS=1,target=amd:navi21", "blur/RADIUS=2,target=amd:navi21"]
    assert "s_endpgm" in (amd.folder / "code" / "RADIUS=2,target=amd:navi21" / "original.isa").read_text()


def test_the_examples_compile_together_and_each_pass_has_its_file(amd):
    cases = [ROOT / "examples" / f"{name}.yaml" for name in ("scan", "resize", "lookup", "sum")]
    result = amd.json("compile", *cases, *AMD, "--isa", "isa", "--strict")
    assert {each["params"]["case"] for each in result["experiments"]} == {"scan", "resize", "lookup", "sum"}
    assert list((amd.folder / "isa").glob("case=scan,*/*.2.isa"))


def test_isa_never_replaces_an_input(unswitch):
    unswitch.write("original.isa", BLUR.read_text())
    assert "--isa" in unswitch("compile", "original.isa", "--isa", ".", status=2).stderr
    assert (unswitch.folder / "original.isa").read_text() == BLUR.read_text()


def test_run_says_so_where_the_driver_gives_no_code(unswitch):
    result = unswitch.json("run", FIXTURES / "0.1" / "run.yaml", "--check", "--isa", "isa")
    assert "The driver gives no machine code, so --isa saved none." in result["experiments"][0]["warnings"]
    assert {each[key] for each in variants(result) for key in ("registers", "spills", "occupancy")} == {None}


def test_what_a_target_cannot_take_is_skipped(amd):
    amd.write("wide.comp", "#version 450\nlayout(local_size_x_id = 0) in;\nvoid main() {}\n")
    tuned = ("compile", "wide.comp", "--spec", "0=64", "--tune", "0=64,4096", *AMD)
    assert [each["status"] for each in variants(amd.json(*tuned))] == ["ok", "skipped"]
    assert "--strict: variant 0=4096" in amd(*tuned, "--strict", status=1).stderr
    assert "nothing was compiled" in amd("compile", "wide.comp", "--spec", "0=4096", *AMD, status=3).stderr


def test_diff_fails_on_new_spills_or_lower_occupancy(amd):
    for held in (4, 8, 100, 300):
        amd("compile", HELD, "--spec", f"HELD={held}", *AMD, "-o", f"{held}.json")

    def verdict(old, new, status):
        return amd.json("diff", f"{old}.json", f"{new}.json", "--strict", status=status)["changes"][0][
            "verdict"
        ]

    assert verdict(4, 4, 0) == "same code"
    assert verdict(4, 8, 0) == verdict(300, 4, 0) == "no worse"
    assert verdict(4, 100, 1) == "lower occupancy"
    assert verdict(100, 300, 1) == "new spills"
    done = amd("diff", "4.json", "100.json", status=1)
    assert "100% → 25%" in done.stdout and "1 with new spills or lower occupancy" in done.stderr


def test_an_array_that_moves_to_memory_is_not_taken_for_a_saving(amd):
    amd.write(
        "array.comp",
        """#version 450
layout(constant_id = 0) const uint SIZE = 2;
layout(binding = 0) buffer Data { uint data[]; };
void main() {
    uint own[SIZE];
    for (uint i = 0; i < data[0]; i++) own[data[i] % SIZE] = i;
    data[gl_GlobalInvocationID.x] = own[data[gl_GlobalInvocationID.x] % SIZE];
}
""",
    )
    table = amd("compile", "array.comp", "--tune", "SIZE=512", *AMD).stdout
    assert "SIZE=512 has values in scratch memory" in table
    for size in (2, 512):
        amd("compile", "array.comp", "--spec", f"SIZE={size}", *AMD, "-o", f"{size}.json")
    assert "0 → scratch" in amd("diff", "2.json", "512.json", status=1).stdout


def test_an_old_result_gains_the_figures_that_its_statistics_tell(unswitch):
    for variant in variants(unswitch.json("report", FIXTURES / "0.1" / "study-again.json")):
        statistics = variant["driver_statistics"]
        assert variant["registers"] == statistics["Register Count"] and variant["occupancy"] is None
        assert variant["code_bytes"] == statistics["Binary Size"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([BLUR, "--target", "amd:navi99"], "The targets are amd:polaris10, amd:vega10"),
        ([BLUR, "--target", "navi21"], "did you mean amd:navi21?"),
        ([BLUR, *AMD, "--device", "0"], "the target local"),
        ([BLUR, "--max-time", "1"], "not an option of compile"),
        ([BLUR, "--format", "gbench"], "gbench"),
        ([BLUR, "--list"], "takes no shader"),
        (["--list", "--isa", "isa"], "--target or --isa"),
        (["--list", "-o", "targets.csv"], "--list writes no csv"),
        ([], "an argument is missing"),
    ],
)
def test_bad_usage_is_refused(unswitch, arguments, message):
    assert message in unswitch("compile", *arguments, status=2).stderr


def test_a_missing_target_names_its_package_and_leaves_an_earlier_file(unswitch):
    earlier = unswitch.write("r.json", "earlier")
    done = unswitch("compile", BLUR, "--target", "nvk:ga102", "-o", earlier, status=3, env=NO_DRIVER)
    assert "mesa-drm-shim" in done.stderr and done.stderr.count("unswitch: ") == 1
    assert (done.stdout, earlier.read_text()) == ("", "earlier")
    listed = unswitch("compile", "--list", env=NO_DRIVER).stdout
    assert listed.startswith("0 targets work") and "mesa-vulkan-drivers" in listed


def test_the_studies_answer_what_code_can(amd):
    result = amd.json("study", "cases", "dead-path", "mixed", "--quick", *AMD)
    jsonschema.validate(result, SCHEMA)
    answers = {each["study"]: each["answer"] for each in reversed(result["findings"])}
    assert answers["cases"].startswith("Yes: the 26-way switch adds 2")
    assert answers["mixed"].startswith("Only a run can tell.")
    assert "occupancy against 100%" in answers["dead-path"]
    assert {each["median_ns"] for each in variants(result)} == {None}


def test_a_study_for_a_target_refuses_what_concerns_a_run(unswitch):
    done = unswitch("study", "uniform", *AMD, "--check", status=2)
    assert "nothing runs under --target" in done.stderr
