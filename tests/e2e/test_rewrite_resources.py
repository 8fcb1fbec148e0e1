"""Every form works in modules that have images, samplers, descriptor arrays and addresses."""

import re
import subprocess

import numpy as np
import pytest
from user_shaders import variants

FORMS = ["spec", "push", "ubo", "baked", "hoisted"]

# `pick` chooses a descriptor for all threads, and `shift` one for each. %s holds the address.
MIXED = """#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 8) in;
layout(constant_id = 0) const int LEVEL = 0;
layout(buffer_reference, buffer_reference_align = 4) buffer Output { uint results[]; };
struct Job { %s target; uint pick; };
layout(push_constant) uniform Push { Job job; };
layout(binding = 0) uniform utexture2D picture;
layout(binding = 1) uniform sampler nearest;
layout(binding = 2) readonly buffer Table { uint entry; } tables[2];
layout(binding = 3) uniform Settings { uint shift; };
uint look(utexture2D image, uint i) {
    return textureLod(usampler2D(image, nearest), vec2((i + shift + 0.5) / 8, 0.5), float(LEVEL)).x;
}
void main() {
    Job copy = job;
    uint i = gl_GlobalInvocationID.x;
    Output(copy.target).results[i] = look(picture, i) + tables[copy.pick].entry + tables[%s].entry * 10;
}
"""
CASE = """shader: mixed.comp
images: {picture: "r32ui:8x1:index"}
samplers: {nearest: "nearest:repeat"}
buffers: {a: "u32:1:const:100", b: "u32:1:const:2000", results: "u32:8"}
passes:
  - {shader: mixed.comp, bind: {2: [a, b]}}
push: {target: address(results), pick: 1}
uniform: {shift: 3}
groups: 1
"""


@pytest.mark.parametrize("holder", ["Output", "uint64_t", "uvec2"])
def test_values_move_and_the_address_stays(unswitch, holder):
    unswitch.write("mixed.comp", MIXED % (holder, "shift & 1"))
    unswitch.write("case.yaml", CASE)
    np.save(unswitch.folder / "want.npy", (np.arange(8, dtype="u4") + 3) % 8 + 22000)
    flags = [
        "--vary=LEVEL,push:*,shift",
        "--values=shift=2,3",
        "--values=pick=0,1",
        "--forms=" + ",".join(FORMS),
    ]
    found = variants(unswitch.json("run", "case.yaml", *flags, "--expect=results=want.npy", "--check"))
    assert [found[form]["status"] for form in FORMS] == ["ok"] * len(FORMS)
    for key in ["@0", "@4"] if holder == "uvec2" else ["target"]:
        assert "address" in unswitch("run", "case.yaml", f"--vary={key}", "--check", status=2).stderr


@pytest.mark.parametrize("form", FORMS)
def test_an_index_that_differs_among_threads_stays_marked(unswitch, form):
    """Debian 12's lavapipe cannot run this, so only the module is looked at."""
    unswitch.write("mixed.comp", MIXED % ("Output", "nonuniformEXT((i + shift) & 1)"))
    values = ["--values=shift=2,3"] if form == "hoisted" else ["--push=pick=1", "--uniform=shift=3"]
    unswitch("rewrite", "mixed.comp", f"--to={form}", "--vary=LEVEL,pick,shift", *values, "-o", "out.spv")
    text = subprocess.check_output(["spirv-dis", unswitch.folder / "out.spv"], text=True)
    chain = re.search(r"(%\w+) = OpAccessChain \S+ %tables (%\w+) \S+\n(?!(?s:.*)%tables)", text)
    assert all(f"OpDecorate {name} NonUniform" in text for name in chain.groups())
