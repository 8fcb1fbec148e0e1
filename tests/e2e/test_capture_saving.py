"""What the layer saves of unusual memory and images, what it refuses, and how it spends the budget."""

import pytest
from capturing import CURRENT_STACK, HOST, profile_in, shell
from test_capture_mechanisms import Capture, capture_each, output_alone

needs_current = pytest.mark.skipif(not CURRENT_STACK, reason="needs the current lavapipe")


def test_buffers_that_share_memory_are_one_resource(unswitch):
    capture = capture_each(unswitch, {"aliased-memory": 1, "imported-memory": 1})
    for name in capture.kernels:
        source, target = capture.case(name)["bind"].values()
        assert target == f"{source}@1024+1024"


def test_ranges_to_the_end_of_one_buffer_are_one_shape(unswitch):
    shapes = capture_each(unswitch, {"open-ranges": 4}).kernels["open-ranges"]["shapes"]
    assert sorted(shape["dispatches"] for shape in shapes) == [1, 3]


def test_an_address_that_was_not_foreseen_is_followed_the_next_time(unswitch):
    capture = capture_each(unswitch, {"far-addresses": 2})
    assert str(capture.case("far-addresses")).count("address(") == 2
    assert capture.profile["data_bytes"] < 8192


def test_addresses_that_are_stored_as_integers_are_refused(unswitch):
    capture = Capture(unswitch, "integer-addresses", "plain")
    capture.assert_replays({"integer-addresses": 2, "plain": 3}, unsaved=["integer-addresses"])
    assert "reads addresses from" in capture.kernels["integer-addresses"]["not_saved"]


def test_kinds_of_image(unswitch):
    capture = capture_each(unswitch, {"image-kinds": 2, "image-pyramid": 2})
    samplers = set(capture.case("image-kinds")["samplers"].values())
    assert samplers == {"linear:repeat:mip-nearest", "linear:border:mip-nearest"}
    (pyramid,) = capture.case("image-pyramid")["images"].values()
    assert pyramid.startswith("rgba8:16x16:mips=3")


@needs_current
def test_planes_of_a_frame(unswitch):
    case = capture_each(unswitch, {"image-planes": 2}).case("image-planes")
    assert [image.split(":@")[0] for image in case["images"].values()] == ["r8:16x16", "rg8:8x8"]
    assert list(case["samplers"].values()) == ["linear:clamp:unnormalized"]


@needs_current
def test_commands_that_take_one_structure(unswitch):
    dispatches = {"bind-2": 1, "push-2": 1, "template-2": 1}
    Capture(unswitch, "second-forms").assert_replays(dispatches)


def test_depths(unswitch):
    (image,) = capture_each(unswitch, {"image-depths": 2}).case("image-depths")["images"].values()
    assert image.startswith("d16:16x16")


def test_render_passes_and_the_programs_own_query(unswitch):
    capture_each(unswitch, {"between-passes": 400})


def test_a_dispatch_that_was_skipped_gives_way_to_one_that_ran(unswitch):
    capture_each(unswitch, {"conditional": 4})


def test_a_warm_up_gives_way_to_a_later_submission_of_its_commands(unswitch):
    case = capture_each(unswitch, {"warm-up": 4}).case("warm-up")
    assert ":@data/" in case["buffers"]["source"], "zeros have no file"


def test_a_case_that_changes_nothing_is_named(unswitch):
    """It would match even if its replay wrote nothing."""
    capture = Capture(unswitch, "already-written", "plain")
    (warning,) = (warning for warning in capture.profile["warnings"] if "changed nothing" in warning)
    assert "already_written" in warning and "plain" not in warning


@needs_current
def test_a_partly_bound_buffer_may_be_destroyed_before_its_copy_runs(unswitch):
    case = capture_each(unswitch, {"partly-bound-buffers": 1}).case("partly-bound-buffers")
    assert len(case["buffers"]) == 3


@pytest.mark.parametrize(
    ("scene", "reason"),
    [
        ("null-descriptor", "0 (source) has a null descriptor"),
        *(
            pytest.param(*row, marks=needs_current)
            for row in [
                ("updated-after-bind", "0 (source) may be updated after it is bound"),
                ("descriptor-buffer", "0 (source) is in a descriptor buffer"),
                ("sparse", "1 (target) is sparse"),
                ("rays", "1 (extras) is an acceleration structure"),
                ("partly-bound-images", "1 (extras) may be only partly bound"),
            ]
        ),
    ],
)
def test_what_the_layer_cannot_know_or_copy_is_refused(unswitch, scene, reason):
    capture = Capture(unswitch, scene, "plain")
    capture.assert_replays({scene: 1, "plain": 3}, unsaved=[scene])
    assert capture.kernels[scene]["not_saved"].startswith(f"its binding {reason}")


@needs_current
def test_a_limit_on_files_that_also_limits_the_drivers_memory(unswitch):
    """The program's own memory fits in the limit, and the layer's timestamps would not."""
    command = shell("ulimit -f 64; MESA_SHADER_CACHE_DISABLE=true HOST plain")
    done = unswitch("capture", "c", "--check", "--", *command)
    assert done.stdout == output_alone(*command) != ""
    (kernel,) = profile_in(unswitch.folder / "c")["kernels"]
    assert kernel["dispatches"] == 3 and "ulimit -f unlimited" in kernel["not_saved"]


def test_a_kernel_that_takes_more_time_gets_the_budget_of_an_earlier_one(unswitch):
    """Each of the two large ones needs 2 MiB, for before and after."""
    capture = Capture(unswitch, "rivals", flags=("--max-data", "3M"))
    capture.assert_replays({"small-rival": 1, "idle-rival": 4, "busy-rival": 16}, unsaved=["idle-rival"])
    assert "--max-data" in capture.kernels["idle-rival"]["not_saved"]
    assert capture.profile["data_bytes"] <= 3 << 20


def test_processes_share_the_budget_and_equal_data(unswitch):
    """There is room for two of the large kernels, if the one that runs twice counts once."""
    command = shell("HOST large 1 && HOST large 1 && HOST rivals")
    done = unswitch("capture", "c", "--check", "--only", "*", "--max-data", "5M", "--", *command)
    replays = {case["kernel"]: case["replay"] for case in profile_in(unswitch.folder / "c")["cases"]}
    assert replays == dict.fromkeys(["large", "small_rival", "busy_rival"], "matches"), done.stderr


def test_only_the_named_kernel_is_copied(unswitch):
    """The earlier kernels would leave no room for it."""
    unswitch("capture", "c", "--check", "--only", "idle-*", "--max-data", "2M", "--", HOST, "rivals")
    cases = profile_in(unswitch.folder / "c")["cases"]
    assert [(case["kernel"], case["replay"]) for case in cases] == [("idle_rival", "matches")]
