"""The command `capture`: the program's run, the folder, the replays and the report."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time

import pytest
from capturing import CURRENT_STACK, HOST, profile_in, shell
from conftest import BINARY

LAYER = "VK_LAYER_UNSWITCH_capture"


def words(text):
    return " ".join(text.split())


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


# ---- The program


def test_streams_and_status_are_the_programs(unswitch):
    command = unswitch.command("capture", "c", "--check", "--", *shell("cat; HOST plain; exit 7"))
    done = subprocess.run(
        command, cwd=unswitch.folder, input="in\n", capture_output=True, text=True, check=False
    )
    alone = subprocess.run([HOST, "plain"], capture_output=True, text=True, check=True)
    assert (done.returncode, done.stdout) == (7, "in\n" + alone.stdout)
    assert "3 dispatches of 1 kernel" in words(done.stderr) and "exited with status 7" in done.stderr
    assert profile_in(unswitch.folder / "c")["exit_status"] == 7


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_program_and_the_capture_is_finished(unswitch, number):
    command = unswitch.command("capture", "c", "--check", "--", HOST, "wait")
    with subprocess.Popen(command, cwd=unswitch.folder, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(300) == -number
    profile = profile_in(unswitch.folder / "c")
    assert profile["dispatches"] == 3 and [case["replay"] for case in profile["cases"]] == ["matches"]
    assert names_in(unswitch.folder) == ["c"]


def test_a_signal_during_the_replays_skips_them_and_keeps_the_cases(unswitch):
    log = unswitch.write("calls.log", "")
    hang = {"FAULT": "hang", "FAULT_CALL": "vkWaitForFences", "FAULT_AT": "1", "FAULT_LOG": str(log)}
    command = unswitch.command("capture", "c", "--", "env", "-u", "LD_LIBRARY_PATH", HOST, "plain")
    environment = os.environ | hang | {"LD_LIBRARY_PATH": str(BINARY.parent / "tests" / "faults")}
    with subprocess.Popen(
        command, cwd=unswitch.folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        while "vkQueueSubmit" not in log.read_text() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "interrupted; the capture is in c" in process.communicate(timeout=300)[1]
    assert [case["replay"] for case in profile_in(unswitch.folder / "c")["cases"]] == [None]
    unswitch("run", "c", "--check")


def test_a_child_that_stays_is_not_waited_for(unswitch):
    script = "HOST wait >said 2>&1 & echo $! >pid; until test -s said; do sleep 0.05; done"
    try:
        unswitch("capture", "c", "--max-data", 0, "--", *shell(script))
    finally:
        os.kill(int((unswitch.folder / "pid").read_text()), signal.SIGKILL)
    assert profile_in(unswitch.folder / "c")["dispatches"] == 3


@pytest.mark.parametrize(
    ("program", "status", "message"),
    [
        (("no-such-program",), 2, "cannot run no-such-program: it is in no folder of PATH"),
        (("true",), 2, "true opened no device under the layer. Either it used no Vulkan"),
        (("false",), 1, "false exited with status 1, and opened no device"),
        ((HOST, "many", "0"), 2, "submitted no compute dispatch to llvmpipe"),
    ],
)
def test_a_program_that_gives_nothing_leaves_nothing(unswitch, program, status, message):
    assert message in words(unswitch("capture", "c", "--", *program, status=status).stderr)
    assert names_in(unswitch.folder) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("c", "touch", "ran"), "put -- before the program"),
        (("c", "--"), "the program to run is missing"),
        (("c", "--max-data", "lots", "--", "touch", "ran"), "expected a size"),
        (("c", "--top", "0", "--", "touch", "ran"), "--top"),
        (("c", "-o", "report.csv", "--", "touch", "ran"), "capture writes no csv"),
        ((".", "--", "touch", "ran"), "you are in it"),
    ],
)
def test_bad_usage_is_refused_before_the_program_starts(unswitch, arguments, message):
    assert message in unswitch("capture", *arguments, status=2).stderr
    assert names_in(unswitch.folder) == []


def test_the_usage_has_options_before_the_program(unswitch):
    assert "capture DIR [OPTIONS] -- PROGRAM [ARGS...]\n" in unswitch("help", "capture").stdout


@pytest.mark.parametrize("variable", ["VK_LAYER_PATH", "VK_ADD_LAYER_PATH"])
def test_the_users_layers_come_after_ours(unswitch, variable, monkeypatch):
    monkeypatch.delenv("VK_LAYER_PATH", raising=False)
    script = f'echo "$VK_INSTANCE_LAYERS ${variable} --help"'
    environment = {"VK_INSTANCE_LAYERS": "mine", variable: "/mine"}
    done = unswitch("capture", "c", "--", *shell(script), "--help", env=environment, status=2)
    assert done.stdout == f"{LAYER}:mine {BINARY.parent / 'layer'}:/mine --help\n"


# ---- The folder


def test_a_folder_that_is_no_capture_is_left_alone(unswitch):
    unswitch.write("notes/mine.txt", "mine")
    unswitch.write("other/profile.json", '{"name": "mine"}')
    before = contents(unswitch.folder)
    for name in ("notes", "other", "notes/mine.txt"):
        unswitch("capture", name, "--", "touch", "ran", status=2)
    assert contents(unswitch.folder) == before


def test_only_a_whole_capture_replaces_another(unswitch):
    folder = unswitch.folder / "c"
    unswitch("capture", "c", "--check", "-o", "c/report.md", "--", HOST, "plain")
    unswitch.write("c/plan.json", "stale")
    first = contents(folder)
    unswitch("capture", "c", "--", "false", status=1)
    done = unswitch("capture", "c/", "--max-data", 0, "--", HOST, "exit", 5, status=5)
    assert contents(folder) == first and "is in c.partial" in words(done.stderr)
    assert profile_in(unswitch.folder / "c.partial")["exit_status"] == 5

    mine = unswitch.write("c/cases/mine.yaml", "")
    assert "a case of your own" in unswitch("capture", "c", "--", HOST, "plain", status=2).stderr
    mine.unlink()
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "many", 9)
    assert profile_in(folder)["dispatches"] == 9 and names_in(folder / "cases") == []
    assert names_in(folder) == ["cases", "modules", "profile.json", "report.md"]
    assert names_in(unswitch.folder) == ["c", "c.partial"]


def test_a_new_capture_keeps_the_users_files_in_its_own_folders(unswitch):
    folder = unswitch.folder / "c"
    unswitch("capture", "c", "--check", "--", HOST, "plain")
    mine = ["cases/mine/x.yaml", "cases/faster.comp", "cases/data/mine.npy", "modules/a.comp", "twins/notes"]
    mine.append("modules/0123456789abcdef.opt.spv")
    for path in mine:
        unswitch.write(f"c/{path}", path)
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "plain")
    assert [(folder / path).read_text() for path in mine] == mine
    assert names_in(folder / "cases") == ["data", "faster.comp", "mine"]
    assert names_in(folder / "cases" / "data") == ["mine.npy"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_program_that_exits_well_on_a_signal_replaces_no_capture(unswitch, number):
    unswitch("capture", "c", "--check", "--", HOST, "plain")
    first = contents(unswitch.folder / "c")
    script = "trap 'exit 0' TERM HUP; HOST resubmitted >said; echo ready; while true; do sleep 0.05; done"
    command = unswitch.command("capture", "c", "--check", "--", *shell(script))
    command = ["env", "--default-signal", *command]  # the tests may run under nohup
    with subprocess.Popen(command, cwd=unswitch.folder, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(300) == 0
    assert contents(unswitch.folder / "c") == first
    assert "The program was interrupted" in profile_in(unswitch.folder / "c.partial")["warnings"][0]


def test_cases_that_all_fail_replace_no_capture(unswitch, faulty):
    unswitch("capture", "c", "--check", "--", HOST, "plain")
    first = contents(unswitch.folder / "c")
    value = profile_in(unswitch.folder / "c")["kernels"][0]["constants"][0]["bits"]
    program = ("env", "-u", "LD_LIBRARY_PATH", HOST, "plain")
    faulty("capture", "c", "--check", "--", *program, status=0, fatal_value=value)
    assert contents(unswitch.folder / "c") == first
    assert [case["replay"] for case in profile_in(unswitch.folder / "c.partial")["cases"]] == ["failed"]


def test_a_profile_that_cannot_be_written_loses_no_capture(unswitch):
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "plain")
    first = contents(unswitch.folder / "c")
    unlimited = ("sh", "-c", 'ulimit -f unlimited; exec "$0" plain', HOST)
    done = subprocess.run(
        unswitch.command("capture", "c", "--check", "--", *unlimited),
        cwd=unswitch.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, -1)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 2 and "the capture could not be kept" in done.stderr
    assert "3 dispatches of 1 kernel" in words(done.stderr) and names_in(unswitch.folder) == ["c"]
    assert contents(unswitch.folder / "c") == first


@pytest.mark.skipif(CURRENT_STACK, reason="that lavapipe's memory is a file, which the limit stops too")
def test_data_that_cannot_be_written_loses_no_capture(unswitch):
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "plain")
    first = contents(unswitch.folder / "c")
    script = "ulimit -f 64; MESA_SHADER_CACHE_DISABLE=true HOST plain large 1"
    done = unswitch("capture", "c", "--check", "--only", "*", "--", *shell(script))
    assert "data could not be written, so cases may be missing" in words(done.stderr)
    assert [case["kernel"] for case in profile_in(unswitch.folder / "c.partial")["cases"]] == ["plain"]
    assert contents(unswitch.folder / "c") == first


# ---- Cases and the report


def test_a_capture_is_reported_and_can_be_moved_and_run(unswitch):
    done = unswitch("capture", "c", "--only", "*", "--max-time", 0.001, "--", HOST, "pipelines")
    shutil.move(unswitch.folder / "c", unswitch.folder / "my capture")
    folder = unswitch.folder / "my capture"
    profile = profile_in(folder)
    kernels = {kernel["debug_name"]: kernel for kernel in profile["kernels"]}
    assert {name: (kernel["dispatches"], kernel["pipelines"]) for name, kernel in kernels.items()} == {
        "built-twice": (3, 2),
        'a name/with: "marks"': (3, 1),
        None: (4, 1),
        "never-used": (0, 1),
    }
    assert kernels[None]["name"] == "kernel-" + kernels[None]["hash"][:6]
    assert all(case["replay"] == "matches" and case["replay_ns"] for case in profile["cases"])
    assert profile["data_bytes"] == sum(path.stat().st_size for path in folder.glob("cases/data/*"))
    assert "llvmpipe" in profile["device"]["driver"]
    report = words(done.stderr)
    assert "10 dispatches of 3 kernels" in report and "saved cases replay bit for bit" in report
    assert "1 of 5 pipelines was built and never used" in report and "the program's own data" in report
    assert "This is a software device" in report

    assert unswitch.json("report", "my capture") == profile
    details = unswitch("report", "my capture", "--details", "-o", "page.html").stdout
    assert "never_used" in details and "unswitch advise 'my capture'" in words(details)
    assert "a_name_with_marks" in (unswitch.folder / "page.html").read_text()
    experiments = unswitch.json("run", "my capture", "--check")["experiments"]
    assert [each["variants"][0]["status"] for each in experiments] == ["ok"] * len(profile["cases"])


@pytest.mark.skipif(not CURRENT_STACK, reason="Debian 12's lavapipe cannot list the commands that it runs")
def test_queries_are_reset_after_a_sample_and_before_none_but_the_first(unswitch):
    # On NVIDIA's GPUs a reset just before a dispatch makes it fetch its code again.
    done = unswitch("capture", "c", "--max-data", 0, "--", HOST, "modes", 1, env={"LVP_CMD_DEBUG": "1"})
    commands = words(done.stderr).replace("VK_CMD_", "").replace("PIPELINE_BARRIER2 ", "")
    assert profile_in(unswitch.folder / "c")["timed_dispatches"] == 6
    assert commands.count("RESET_QUERY_POOL DISPATCH") == 1
    assert commands.count("FILL_BUFFER RESET_QUERY_POOL") == 6


def test_only_takes_the_names_of_the_report(unswitch):
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "pipelines")
    for kernel in profile_in(unswitch.folder / "c")["kernels"]:
        if kernel["dispatches"]:
            unswitch("capture", "c", "--check", "--only", kernel["name"], "--", HOST, "pipelines")
            assert {case["kernel"] for case in profile_in(unswitch.folder / "c")["cases"]} == {kernel["name"]}
    done = unswitch("capture", "c", "--only", "none*", "--", HOST, "plain")
    assert "--only none* matches no kernel" in done.stderr
    assert "has no case that runs" in unswitch("run", "c.partial", status=2).stderr
    unswitch("run", "c", "--check")


def test_a_replay_that_crashes_is_named_and_the_rest_go_on(unswitch, faulty):
    unswitch("capture", "c", "--max-data", 0, "--", HOST, "pipelines")
    fatal = profile_in(unswitch.folder / "c")["kernels"][0]
    program = ("env", "-u", "LD_LIBRARY_PATH", HOST, "pipelines")
    value = fatal["constants"][0]["bits"]
    done, _ = faulty("capture", "c", "--check", "--only", "*", "--", *program, status=0, fatal_value=value)
    outcomes = {case["kernel"]: case["replay"] for case in profile_in(unswitch.folder / "c")["cases"]}
    assert outcomes.pop(fatal["name"]) == "failed" and list(outcomes.values()) == ["matches"] * 2
    assert "No replay" in done.stderr and "crashed" in done.stderr
    assert "leaving out what failed" in unswitch("run", "c", "--check").stderr


def test_the_cases_of_one_run_keep_their_own_queue_and_cache(unswitch, faulty):
    case = "{shader: kernel.comp, buffers: {0: 'u32:64:index'}, groups: 1, queue: %s}"
    unswitch.write("a.yaml", case % "graphics")
    unswitch.write("b.yaml", case % "compute")
    unswitch.write("c.yaml", case % "graphics, evict: true")
    run = ("run", "a.yaml", "b.yaml", "--max-time", 0.001, "--format", "json")
    done, _ = faulty(*run, status=0, fault="two-queues")
    assert [each["params"]["queue"] for each in json.loads(done.stdout)["experiments"]] == [
        "graphics",
        "compute",
    ]
    assert "has no compute queue" in unswitch(*run, status=3).stderr
    result = unswitch.json("run", "a.yaml", "c.yaml", "--check")
    assert [each["params"].get("cache") for each in result["experiments"]] == [None, "cold"]
    assert not result["settings"]["evict"]
    unswitch.write("d.yaml", case % "graphics, other-work: 24 MiB")
    result = unswitch.json("run", "d.yaml", "a.yaml", "--max-time", 0.001)
    states = [(each["params"].get("cache"), each["other_work_bytes"]) for each in result["experiments"]]
    assert states == [("cold", 24 << 20), (None, 0)] and result["settings"]["other_work_bytes"] == 0
    for flag, mebibytes in (
        ("--other-work=2M", 2),
        ("--other-work=0", 0),
        ("--evict", 256),
        ("--evict=false", 0),
    ):
        assert (
            unswitch.json("run", "d.yaml", "--check", flag)["settings"]["other_work_bytes"] == mebibytes << 20
        )
    for size in ("24", "1G", "much"):
        assert "from 1M to 256M" in unswitch("run", "a.yaml", "--other-work", size, status=2).stderr


@pytest.mark.slow
def test_a_case_whose_replay_is_too_fast_gets_other_work(unswitch, faulty):
    program = ("env", "-u", "LD_LIBRARY_PATH", HOST, "pipelines")
    done, _ = faulty("capture", "c", "--top", 1, "--max-time", 0.001, "--", *program, status=0, fault="cache")
    case = profile_in(unswitch.folder / "c")["cases"][0]
    assert case["replay"] == "matches" and case["warm_ns"] == 100 and case["cold_ns"] > 100
    # Whether that comes near the program is up to the CPU's noise.
    asked = f"other-work: {case['other_work_bytes'] >> 20}M"
    assert (asked in (unswitch.folder / "c" / case["file"]).read_text()) == case["cold"]
    assert case["replay_ns"] == case["cold_ns" if case["cold"] else "warm_ns"]
    assert not case["cold"] or "had the caches cooled" in words(done.stderr)
    unswitch("run", "c", "--check")
