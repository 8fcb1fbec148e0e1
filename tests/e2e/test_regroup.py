"""regroup.glsl on exact work, in which every item's result is unique.

REGROUP_TEST_DEVICE names another device than lavapipe, such as a GPU.
"""

import json
import math
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.slow

HERE = Path(__file__).resolve().parent
INCLUDES = HERE.parents[1] / "shaders" / "include"
SHADER = HERE / "regroup_exact.comp"
DEVICE = os.environ.get("REGROUP_TEST_DEVICE")
DEFAULT_TILE = 256 * 6
GUARD = 64  # items past the count, which must stay untouched


def patterns(types, tile):
    """Named arrays of types, one for each item."""
    random = np.random.default_rng(1)
    count = 3 * tile + 17
    unknown = [types, types + 1, 257, 511, 512, 1 << 16, 1 << 31, (1 << 32) - 1]
    one_stranger = np.zeros(2 * tile)
    one_stranger[[tile - 1, tile]] = types - 1
    ragged = {1, 2, 31, 33, tile - 1, tile, tile + 1, 2 * tile, count}
    return {
        **{f"ragged-{n}": random.integers(0, types, n) for n in sorted(ragged)},
        "none": np.zeros(0),
        "empty-types": random.choice([0, types - 1], count),
        "one-type": np.full(count, types - 1),
        "one-type-in-each-tile": np.arange(count) // tile % types,
        "one-stranger": one_stranger,
        "sorted": np.sort(random.integers(0, types, count)),
        "in-turn": np.arange(count) % types,
        "skewed": np.where(random.random(count) < 0.95, 1, random.integers(0, types, count)),
        "some-unknown": random.choice([0, types - 1, *unknown], count),
        "all-unknown": random.choice(unknown, count),
    }


def expected_output(kinds, types, words):
    results = np.arange(1, len(kinds) + 1) + (np.minimum(kinds, types).astype(np.int64) << 23)
    results += sum(range(words - 1))
    return np.concatenate([[1, len(kinds), 0, 0], results, np.zeros(GUARD)]).astype(np.uint32)


def shape_of(unswitch, name, kinds, types, words, groups):
    expected = expected_output(kinds, types, words)
    np.save(unswitch.folder / f"{name}.npy", np.concatenate([kinds, np.zeros(GUARD)]).astype(np.uint32))
    np.save(unswitch.folder / f"{name}-expected.npy", expected)
    return {
        "name": name,
        "push": {"count": len(kinds)},
        "groups": groups,
        "buffers": {"0": f"u32:@{name}.npy", "1": f"u32:{len(expected)}:zero"},
        "expect": {"1": f"{name}-expected.npy"},
    }


def run_shapes(unswitch, shapes, defines, *arguments, **keywords):
    case = {"shader": str(SHADER), "includes": [str(INCLUDES)], "defines": defines, "shapes": shapes}
    unswitch.write("case.yaml", json.dumps(case))
    device = ["--device", DEVICE] if DEVICE else []
    result = unswitch.json(
        "run", "case.yaml", "--check", *arguments, *device, validate=not DEVICE, **keywords
    )
    return [variant["status"] for experiment in result["experiments"] for variant in experiment["variants"]]


def check(unswitch, *arguments, types=26, words=1, tile=DEFAULT_TILE, defines=None, env=None):
    """Runs every pattern on the smallest grid that the header promises to be enough."""
    shapes = [
        shape_of(unswitch, name, kinds, types, words, max(1, math.ceil(len(kinds) / tile)))
        for name, kinds in patterns(types, tile).items()
    ]
    defines = {"TYPES": types, "WORDS": words, **(defines or {})}
    assert run_shapes(unswitch, shapes, defines, *arguments, env=env) == ["ok"] * len(shapes)


def compile_shader(folder, *defines):
    command = [
        "glslangValidator",
        "--target-env",
        "vulkan1.1",
        f"-I{INCLUDES}",
        *(f"-D{define}" for define in defines),
        SHADER,
        "-o",
        "exact.spv",
    ]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


@pytest.mark.parametrize("types", [2, 26, 64, 65, 256])
def test_any_number_of_types(unswitch, types):
    check(unswitch, types=types)


@pytest.mark.parametrize(("words", "tile"), [(2, 1536), (3, 1024), (13, 128)])
def test_structs_get_the_documented_default_tile(unswitch, words, tile):
    check(unswitch, words=words, tile=tile)


@pytest.mark.parametrize(("threads", "per_thread"), [(1, 3), (20, 1), (100, 5), (1024, 7)])
def test_any_workgroup_size_and_tile(unswitch, threads, per_thread):
    sizes = f"REGROUP_THREADS={threads},REGROUP_PER_THREAD={per_thread}"
    check(unswitch, "--spec", sizes, tile=threads * per_thread)


def test_spec_ids_and_defaults_can_be_chosen(unswitch):
    defines = {"REGROUP_THREADS_ID": 3, "REGROUP_PER_THREAD_ID": 0, "REGROUP_DEFAULT_THREADS": 64}
    check(unswitch, "--spec", "0=9", tile=64 * 9, defines=defines)


@pytest.mark.skipif(DEVICE is not None, reason="only lavapipe has this switch")
@pytest.mark.parametrize("vector_bits", [128, 512])
def test_lavapipes_other_subgroup_sizes(unswitch, vector_bits):
    env = {"LP_NATIVE_VECTOR_WIDTH": str(vector_bits)}
    devices = unswitch.json("devices", env=env)["devices"]
    assert {d["subgroup_size"] for d in devices if "llvmpipe" in d["name"]} == {vector_bits // 32}
    check(unswitch, env=env)


@pytest.mark.parametrize("size", [64, 128])
def test_wide_subgroups(unswitch, size):
    check(unswitch, defines={"PRETENDED_SUBGROUP_SIZE": f"{size}u"})


def test_a_grid_may_have_any_shape_and_groups_to_spare(unswitch):
    kinds = np.random.default_rng(2).integers(0, 26, 11 * DEFAULT_TILE + 5)
    grids = ["12", "1,12", "5,3", "2,3,2", "100,2"]
    shapes = [shape_of(unswitch, f"grid-{i}", kinds, 26, 1, grid) for i, grid in enumerate(grids)]
    assert run_shapes(unswitch, shapes, {"TYPES": 26, "WORDS": 1}) == ["ok"] * len(grids)


def test_a_grid_that_is_too_small_is_caught(unswitch):
    shape = shape_of(unswitch, "short", np.zeros(DEFAULT_TILE + 1), 26, 1, groups=1)
    assert run_shapes(unswitch, [shape], {"TYPES": 26, "WORDS": 1}, status=1) == ["wrong"]


@pytest.mark.parametrize("types", [64, 256])
@pytest.mark.parametrize("words", [1, 2, 3, 4, 6, 12, 24, 48, 96])
def test_the_default_tile_fits_16_kib(unswitch, types, words):
    assert compile_shader(unswitch.folder, f"TYPES={types}", f"WORDS={words}").returncode == 0
    assert 4096 < unswitch.json("inspect", "exact.spv")["shared_bytes"] <= 16384


@pytest.mark.parametrize(
    ("defines", "message"),
    [
        (["TYPES=1", "WORDS=1"], "REGROUP_TYPES must be from 2 to 256"),
        (["TYPES=257", "WORDS=1"], "REGROUP_TYPES must be from 2 to 256"),
        (["TYPES=26", "WORDS=97"], "regroup their indices instead"),
    ],
)
def test_what_cannot_work_does_not_compile(tmp_path, defines, message):
    done = compile_shader(tmp_path, *defines)
    assert done.returncode != 0
    assert message in done.stdout


def test_it_works_through_glslc_and_for_vulkan_1_3(unswitch):
    check(
        unswitch, "--compiler", "glslc", "--target-env", "vulkan1.3", "--spec", "REGROUP_THREADS=64", tile=384
    )
