"""Every form of a generated shader must give what the CPU computes. UNSWITCH_SEEDS=2000 makes a long run."""

import os
import struct
import subprocess

import pytest
from shader_generator import THREADS, Shader

FORMS = ["spec", "push", "ubo", "baked", "hoisted"]
VULKAN_FOR_SPIRV = ["1.0", "1.1", "1.1", "1.1", "1.2", "1.2", "1.3"]  # by minor version
OPTIMIZATIONS = [[], ["-O"], ["--ssa-rewrite"]]  # the last makes phis and keeps the helper functions


def compile_shader(unswitch, shader, minor, passes):
    source, module = unswitch.write("shader.comp", shader.source), unswitch.folder / "shader.spv"
    targets = ["--target-env", f"vulkan{VULKAN_FOR_SPIRV[minor]}", "--target-env", f"spirv1.{minor}"]
    subprocess.run(["glslangValidator", "--quiet", *targets, source, "-o", module], check=True)
    if passes:
        subprocess.run(["spirv-opt", *passes, module, "-o", module], check=True)
    assert module.read_bytes()[5] == minor
    return module


def spell(value):
    return str(value).lower()


@pytest.mark.parametrize("seed", range(int(os.environ.get("UNSWITCH_SEEDS", "21"))))
@pytest.mark.slow
def test_every_form_matches_the_cpu(unswitch, seed):
    minor = seed % len(VULKAN_FOR_SPIRV)
    shader = Shader(seed, minor)
    module = compile_shader(unswitch, shader, minor, OPTIMIZATIONS[seed % len(OPTIMIZATIONS)])
    values = {key: shader.value(kind) for key, kind in shader.keys.items()}
    unswitch.write("expected.bin", struct.pack(f"<{THREADS}I", *shader.outputs(values)))

    varied = shader.random.sample(list(values), shader.random.choice([1, 3, 8, len(values)]))
    flags = ["--vary", ",".join(varied), "--forms", ",".join(FORMS), "--expect", "0=expected.bin"]
    for key, value in values.items():
        flags += [f"--{shader.options[key]}", f"{key}={spell(value)}"]
    for key in varied[: shader.random.randint(1, 2)]:
        listed = [shader.value(shader.keys[key])] + [values[key]] * (shader.random.random() < 0.7)
        flags += ["--values", f"{key}=" + ",".join(map(spell, listed))]

    # Every form goes through the validator. The layer is off, since Debian 12's breaks modules while it folds
    # their vector constants.
    flags += ["--buffer", f"0=u32:{THREADS}", "--groups", 1, "--check"]
    result = unswitch.json("run", module, *flags, validate=False)
    statuses = {variant["name"]: variant["status"] for variant in result["experiments"][0]["variants"]}
    assert [statuses[form] for form in FORMS] == ["ok"] * len(FORMS)
