"""A member of a buffer's structures can have a fill of its own."""

import subprocess

import numpy as np
import pytest

BLOCKS = """#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 4) in;
struct Block { float16_t d; uint8_t qs[6]; f16vec2 range; };
struct Packed { float16_t d; uint16_t qs[3]; f16vec2 range; };
layout(binding = 0) readonly buffer A { Block blocks[]; };
layout(binding = 0) readonly buffer B { Packed packed[]; };
layout(binding = 1) writeonly buffer C { float sums[]; };
void main() { uint i = gl_GlobalInvocationID.x; sums[i] = float(blocks[i].qs[0]) + float(packed[i].qs[1]); }
"""
BLOCK = np.dtype([("d", "<f2"), ("qs", "u1", 6), ("range", "<f2", 2)])
RUN = ["--buffer=1=f32:4", "--groups=1", "--check"]


def blocks(unswitch, shader, fills, *flags):
    unswitch("run", shader, f"--buffer=0=u8:12*500:random{fills}", *RUN, "--dump=dump", *flags)
    return np.fromfile(unswitch.folder / "dump" / "original.0.0.bin", BLOCK)


def test_members_by_name_and_by_offset(unswitch):
    source = unswitch.write("s.comp", BLOCKS)
    subprocess.run(
        ["glslc", "-O", "--target-env=vulkan1.2", source, "-o", unswitch.folder / "bare.spv"], check=True
    )
    plain = blocks(unswitch, "s.comp", "")
    named = blocks(unswitch, "s.comp", ", d=random:0.5:max(1,2), range=const:3, range.y=index")
    assert named["d"].min() >= 0.5 and named["d"].max() < 2 and len(set(named["d"])) > 300
    assert named["range"].tolist() == [[3, i] for i in range(500)]
    assert (named["qs"] == plain["qs"]).all()
    placed = blocks(unswitch, "bare.spv", ",@0=random:0.5:2,@8/12=f16:const:3,@10=index")
    assert placed.tobytes() == named.tobytes()
    assert (blocks(unswitch, "s.comp", ",d=random:0.5:2", "--seed=5")["d"] != named["d"]).any()
    refused = unswitch("run", "bare.spv", "--buffer=0=u8:48:zero,@2=const:1", *RUN, status=2)
    assert "disagree on what @2 is" in refused.stderr


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("u8:48:zero,scale=zero", "there is no member scale; the shader declares blocks.d (f16 @0)"),
        ("u8:48:zero,qs=index", "write blocks.qs or packed.qs"),
        ("u8:48:zero,blocks.qs=const:256", "blocks.qs=const:256: "),
        ("u8:48,d=zero", "as in u8:48:zero,d=zero"),
        ("u8:48:zero,d", "expected MEMBER=FILL"),
        ("u8:48:zero,d=f16:zero", "names a type only after @OFFSET/STRIDE"),
        ("u8:48:zero,@0/1=f16:zero", "one f16 takes 2"),
        ("u8:48:zero,@0/12=f16", "add a fill"),
        ("u8:48:zero,@47/12=f16:zero", "past the end of the buffer"),
    ],
)
def test_a_mistake_is_named(unswitch, contents, message):
    unswitch.write("s.comp", BLOCKS)
    assert message in unswitch("run", "s.comp", f"--buffer=0={contents}", *RUN, status=2).stderr


LINKED = """#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
layout(binding = 0) readonly buffer Root { uint steps; Node head; };
layout(local_size_x = 1) in;
void main() { Node node = head; for (uint i = 0; i < steps; i++) { node.value += i; node = node.next; } }
"""
RING = [
    "--buffer=a=u32:4:zero,@0=address(b)+16",
    "--buffer=b=u32:8:zero,@16=address(a)",
    "--groups=1",
    "--check",
]


def test_buffers_hold_addresses_even_in_a_ring(unswitch):
    unswitch.write("s.comp", LINKED)
    unswitch("run", "s.comp", "--buffer=0=u32:4:const:5,head=address(a)", *RING, "--dump=dump")
    a, b = (np.fromfile(unswitch.folder / "dump" / f"original.{name}.bin", "u4") for name in "ab")
    assert (a[2], b[6]) == (0 + 2 + 4, 1 + 3)


@pytest.mark.parametrize(
    ("fill", "message"),
    [
        ("steps=address(a)", "not one place of 8 bytes"),
        ("@4=address(a)", "multiple of 8"),
        ("@16=address(a)", "within the buffer's 16 bytes"),
        ("head=address(c)", "there is no buffer or image c"),
        ("head=address(a)+64", "a has 16 bytes"),
    ],
)
def test_a_misplaced_address_is_named(unswitch, fill, message):
    unswitch.write("s.comp", LINKED)
    assert message in unswitch("run", "s.comp", f"--buffer=0=u32:4:zero,{fill}", *RING, status=2).stderr
