"""Case files, their schema, and how flags combine with them."""

import json
import re

import jsonschema
import numpy as np
import pytest
import yaml
from user_shaders import CASE, SCALE, dumped, scaled, variants

DUMP = ["--check", "--dump", "dump"]

LAYERED = f"""{CASE}
variants:
  - name: narrow
  - {{name: wide, spec: {{1: 64}}}}
  - {{name: other, shader: other.comp, defines: {{FACTOR: 3}}, groups: 7, local: 16}}
shapes:
  - name: 10
    push: {{n: 10}}
    buffers: {{1: "u32:10"}}
  - name: 100
"""


@pytest.fixture(autouse=True)
def _shaders(unswitch):
    unswitch.write("scale.comp", SCALE)
    unswitch.write("other.comp", SCALE.replace("* SCALE", "* FACTOR"))


@pytest.fixture
def schema(unswitch):
    return json.loads((unswitch.root / "docs" / "schema" / "case.schema.json").read_text())


def test_paths_are_relative_to_the_case_and_flags_to_the_current_folder(unswitch):
    unswitch.write("my cases/the scale.comp", SCALE)
    np.save(unswitch.folder / "my cases" / "in put.npy", np.full(100, 2, "u4"))
    np.save(unswitch.folder / "want.npy", np.full(100, 7, "u4"))
    text = CASE.replace("scale.comp", "the scale.comp").replace("100:index", "@in put.npy")
    unswitch.write("my cases/case.yml", text + "output: result.json\ncheck: true\n")
    unswitch("run", "my cases/case.yml", "--expect", "1=want.npy")
    assert (unswitch.folder / "my cases" / "result.json").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_case_as_windows_saves_it(unswitch, encoding):
    text = CASE.replace("n: 100, bias: 1", "n: '0x64', bias: \"2\"").replace("\n", " \r\n")
    unswitch.write("case.yaml", text.encode(encoding))
    unswitch("run", "case.yaml", *DUMP)
    assert dumped(unswitch) == scaled(3, 2)


def test_flags_win(unswitch):
    unswitch.write(
        "case.yaml", CASE + "seed: 5\nthreshold: 3%\nsweep: {SCALE: 1..2}\nvary: bias\ndump: elsewhere"
    )
    flags = ["--push", "@4=8", "--spec", "SCALE=4", "--groups=4", "--seed=6", "--vary=SCALE"]
    result = unswitch.json("run", "case.yaml", *flags, *DUMP)
    assert (result["settings"]["seed"], result["settings"]["threshold"]) == (6, 3)
    assert list(variants(result)) == ["spec", "push"]
    assert dumped(unswitch, "push") == scaled(4, 8)


@pytest.mark.parametrize(
    ("series", "flag", "experiments", "names"),
    [
        ("sweep: {SCALE: 1..2}", "--spec=0=4", ["scale"], ["original"]),
        ("sweep: {bias: 1..2}", "--push=100,8", ["scale"], ["original"]),
        ("sweep: {bias: 1..2}", "--push=100", ["scale/bias=1", "scale/bias=2"], ["original"]),
        ("sweep: {1: [8, 16]}", "--tune=1=64", ["scale"], ["1=32", "1=64"]),
        ("tune: {1: [8, 16]}", "--sweep=1=64", ["scale/1=64"], ["original"]),
        ("tune: {1: [8, 16]}", "--spec=1=16", ["scale"], ["1=16", "1=8"]),
    ],
)
def test_a_flag_wins_over_a_series_by_any_name_of_its_key(unswitch, series, flag, experiments, names):
    unswitch.write("case.yaml", CASE + series)
    result = unswitch.json("run", "case.yaml", flag, "--check")
    assert [experiment["id"] for experiment in result["experiments"]] == experiments
    assert list(variants(result)) == names


def test_a_path_that_leads_nowhere_is_explained(unswitch):
    unswitch.write("data.bin", bytes(400))
    for case, cause in [
        (CASE, "starts from the case's folder"),
        (CASE.replace("scale", "../scale") + "expect: {1: data.bin}", "starts from the case's folder"),
        (CASE.replace("scale", "..\\scale"), "Write a path with /"),
    ]:
        assert cause in unswitch("run", unswitch.write("cases/a.yaml", case), status=2).stderr


def test_a_tilde_is_the_home_folder(unswitch):
    np.full(100, 2, "u4").tofile(unswitch.folder / "data.bin")
    unswitch.write("cases/a.yaml", CASE.replace("scale", "~/scale") + "dump: ~/dump")
    unswitch("run", "cases/a.yaml", "--buffer=0=u32:@~/data.bin", "--check", env={"HOME": unswitch.folder})
    assert dumped(unswitch) == [7] * 100


def test_shapes_without_names_are_numbered(unswitch, schema):
    case = CASE + "shapes: [{push: {n: 10}}, {push: {n: 20}}]"
    jsonschema.validate(json.loads(json.dumps(yaml.safe_load(case))), schema)
    result = unswitch.json("run", unswitch.write("case.yaml", case), "--check")
    assert [experiment["id"] for experiment in result["experiments"]] == ["scale/shape=1", "scale/shape=2"]


def test_variants_and_shapes(unswitch):
    unswitch.write("case.yaml", LAYERED)
    result = unswitch.json("run", "case.yaml", "--check")
    assert [experiment["params"] for experiment in result["experiments"]] == [{"shape": 10}, {"shape": 100}]
    for index, count in enumerate([10, 100]):
        found = variants(result, index)
        assert list(found) == ["narrow", "wide", "other"]
        assert [variant["outputs"][0]["written"] for variant in found.values()] == [count] * 3
    unswitch.write("case.yaml", LAYERED.replace("FACTOR: 3", "FACTOR: 4"))
    assert variants(unswitch.json("run", "case.yaml", "--check", status=1))["other"]["status"] == "wrong"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("spec:\n  SCALE: 1.5", "case.yaml:8: spec SCALE: '1.5' is not a whole number"),
        ("spec: {SCLAE: 1}", "case.yaml:7: spec: "),
        ("max_time: 1", "case.yaml:7: unknown key 'max_time'; did you mean max-time?"),
        ("expect: {1: absent.bin}", "case.yaml:7: expect 1: cannot read absent.bin"),
        ("variants: [{name: a}, {name: b, shader: absent.comp}]", "case.yaml:7: shader: cannot read absent"),
        (
            "shapes: [{name: a}, {name: b, push: {n: -1}}]",
            "for shape=b, case.yaml:7: push n: -1 does not fit",
        ),
        ("shapes: [{name: a, seed: 1}]", "a shape has no key 'seed'"),
        pytest.param("#" * (1 << 20), "larger than the limit of 1 MiB", id="huge"),
    ],
)
def test_a_mistake_gives_its_place(unswitch, more, message):
    unswitch.write("case.yaml", CASE + more)
    assert message in unswitch("run", "case.yaml", status=2).stderr


@pytest.mark.parametrize(
    "flag", ["--push=n=5", "--push=@0=5", "--push=5", "--spec=0=2", "--buffer=result=u32:5", "--threads=5"]
)
def test_a_flag_that_every_shape_overrides_is_refused(unswitch, flag):
    own = 'push: {n: 1}, spec: {SCALE: 1}, buffers: {1: "u32:1"}, groups: 1'
    unswitch.write("case.yaml", CASE + f"shapes: [{{name: a, {own}}}, {{name: b, {own}}}]")
    assert "no effect" in unswitch("run", "case.yaml", flag, status=2).stderr


def test_a_flag_counts_where_a_shape_or_a_member_is_left_to_it(unswitch):
    unswitch.write(
        "case.yaml", CASE + "shapes: [{name: a, push: {n: 1}, spec: {SCALE: 1}}, {name: b, push: {n: 2}}]"
    )
    unswitch("run", "case.yaml", "--push=5,7", "--spec=0=2", *DUMP)
    (saved,) = (unswitch.folder / "dump").glob("*b/original.0.1.bin")
    assert np.fromfile(saved, "u4")[:2].tolist() == [7, 9]


def test_the_schema_has_a_key_for_every_flag_of_run_tune_and_compile(unswitch, schema):
    renamed = {"-D": "defines", "-I": "includes", "-o": "output", "--buffer": "buffers"}
    renamed |= {"--image": "images", "--sampler": "samplers"}
    helps = "".join(unswitch("help", command).stdout for command in ("run", "tune", "compile"))
    flags = set(re.findall(r"^  (--?[\w-]+)", helps, re.MULTILINE)) - {"--list"}
    keys = {renamed.get(flag, flag[2:]) for flag in flags} | {"shader", "variants", "shapes", "passes"}
    assert set(schema["properties"]) == keys
    unswitch.write("case.yaml", "".join(f"{key}:\n" for key in keys))
    assert "names no shader" in unswitch("run", "case.yaml", status=2).stderr


@pytest.mark.parametrize(("key", "kind"), [("variants", "variant"), ("shapes", "shape"), ("passes", "pass")])
def test_the_schema_and_the_tool_agree_on_overrides(unswitch, schema, key, kind):
    unswitch.write("case.yaml", f"{key}: [{{unknown: 1}}]")
    listed = unswitch("run", "case.yaml", status=2).stderr.split("Its keys are ")[1]
    assert set(re.findall(r"[\w-]+", listed)) - {"and"} == set(schema["$defs"][kind]["properties"])


def test_real_cases_fit_the_schema(unswitch, schema):
    def validate(text):
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(text))), schema)

    examples = [path.read_text() for path in (unswitch.root / "examples").glob("*.yaml")]
    manual = (unswitch.root / "docs" / "cases.md").read_text()
    snippets = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert len(examples) >= 3 and snippets
    for text in [*examples, *snippets, LAYERED, unswitch("inspect", "scale.comp", "--template").stdout]:
        validate(text)
    for mistake in ["bufers: {}", "forms: [psuh]", "variants: [{spec: {N: 1}}]", "buffers: {0: 'f33:4'}"]:
        with pytest.raises(jsonschema.ValidationError):
            validate(mistake)
