"""Images, samplers and texel buffers, against NumPy."""

import os

import numpy as np
import png_files as png
import pytest

RANDOM = np.random.default_rng(1)
BYTES = RANDOM.integers(0, 256, (6, 8, 4), np.uint8)
OUT = "layout(binding = 9) writeonly buffer Out { vec4 o[]; };"


def write_shader(unswitch, declarations, body, name="s.comp"):
    unswitch.write(
        name,
        f"""#version 450
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 8, local_size_y = 6) in;
layout(constant_id = 0) const int K = 0;
{declarations}
void main() {{ ivec2 at = ivec2(gl_LocalInvocationID.xy); int i = at.y * 8 + at.x; {body} }}
""",
    )


def run(unswitch, *flags, status=0):
    return unswitch("run", "s.comp", "--groups=1", "--check", "--dump=dump", *flags, status=status)


def dumped(unswitch, binding, dtype):
    return np.fromfile(unswitch.folder / "dump" / f"original.0.{binding}.bin", dtype)


def values_of(unswitch, declarations, expression, *flags):
    """What each of the 8 x 6 threads makes of the expression."""
    write_shader(unswitch, declarations + OUT, f"o[i] = vec4({expression});")
    run(unswitch, "--buffer=9=f32:192", *flags)
    return dumped(unswitch, 9, np.float32).reshape(6, 8, 4)


def fetched(unswitch, image, *flags):
    declaration = "layout(binding = 0) uniform texture2D t;"
    return values_of(unswitch, declaration, "texelFetch(t, at, 0)", f"--image=0={image}", *flags)


def opaque(colours):
    colours = np.broadcast_to(colours, (6, 8, 3))
    return np.dstack([colours, np.ones((6, 8))])


GREYS = BYTES[..., :1]
WORDS = RANDOM.integers(0, 65536, (6, 8, 4))
COLOURS = RANDOM.integers(0, 256, (16, 4), np.uint8)
PALETTE = png.chunk(b"PLTE", COLOURS[:, :3].tobytes()) + png.chunk(b"tRNS", COLOURS[:, 3].tobytes())
LINEAR_GAMMA = png.chunk(b"gAMA", (100000).to_bytes(4, "big"))
PICTURES = {
    "rgb": ("rgba8", png.encode(BYTES[..., :3], png.RGB, extra=LINEAR_GAMMA), opaque(BYTES[..., :3] / 255)),
    "interlaced": ("rgba32f", png.encode(BYTES, png.RGBA, interlaced=True), BYTES / 255),
    "16 bits": ("rgba16", png.encode(WORDS, png.RGBA, 16), WORDS / 65535),
    "palette": (
        "rgba8",
        png.encode(GREYS % 16, png.PALETTE, 4, extra=PALETTE),
        COLOURS[GREYS[..., 0] % 16] / 255,
    ),
    "1 bit": ("r8", png.encode(GREYS % 2, png.GREY, 1), opaque(GREYS % 2 * [1, 0, 0])),
    "grey, alpha": ("rgba8", png.encode(BYTES[..., :2], png.GREY_ALPHA), BYTES[..., [0, 0, 0, 1]] / 255),
}


@pytest.mark.parametrize("kind", PICTURES)
def test_a_png_of_any_kind_gives_its_stored_values(unswitch, kind):
    texel_format, contents, expected = PICTURES[kind]
    unswitch.write("in.png", contents)
    np.testing.assert_allclose(fetched(unswitch, f"{texel_format}:@in.png"), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("texel_format", "array", "expected", "step"),
    [
        ("rgba8", BYTES.astype(np.int64), BYTES / 255, 0),
        ("rgba8_snorm", BYTES / 128 - 1, BYTES / 128 - 1, 1 / 127),
        ("rgba16f", BYTES[..., :3], opaque(BYTES[..., :3] / 255), 2**-11),
        ("r32f", GREYS[..., 0] * -2.5, opaque(GREYS * [-2.5, 0, 0]), 0),
        ("rgb10_a2", opaque(WORDS[..., :3] / 65535), opaque(WORDS[..., :3] / 65535), 1 / 1023),
        ("r11f_g11f_b10f", BYTES[..., :3] / 255, opaque(BYTES[..., :3] / 255), 2**-6),
    ],
)
def test_an_array_is_rounded_to_the_format(unswitch, texel_format, array, expected, step):
    np.save(unswitch.folder / "in.npy", array)
    np.testing.assert_allclose(fetched(unswitch, f"{texel_format}:@in.npy"), expected, atol=step / 2 + 1e-5)


def test_fills_are_in_the_values_that_the_shader_sees(unswitch):
    assert (fetched(unswitch, "rgba8:8x6:const:1:0:0.2:1") * 255).round().tolist() == [
        [[255, 0, 51, 255]] * 8
    ] * 6
    for texel_format in ("rgba16_snorm", "r11f_g11f_b10f"):
        colours = fetched(unswitch, f"{texel_format}:8x6:random:0.25:0.5")[..., :3]
        assert 0.249 < colours.min() < 0.3 and 0.45 < colours.max() < 0.501


@pytest.mark.parametrize(
    ("sampler", "left"), [("linear", [0, 0, 0]), ("linear:repeat", [6, 7, 0]), ("linear:mirror", [1, 0, 0])]
)
def test_a_sampler_filters_and_wraps(unswitch, sampler, left):
    np.save(unswitch.folder / "in.npy", BYTES.astype(np.float32))
    separate = "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;"
    lookup = "textureLod(sampler2D(t, s), (at + vec2(-1, 0.5)) / vec2(8, 6), 0)"
    got = values_of(unswitch, separate, lookup, "--image=0=rgba32f:@in.npy", f"--sampler=1={sampler}")
    row = BYTES[:, [*left, 1, 2, 3, 4, 5, 6]].astype(float)
    np.testing.assert_allclose(got, (row[:, :-1] + row[:, 1:]) / 2, atol=0.01)


def test_an_unnormalized_sampler_counts_texels_and_a_border_is_zero(unswitch):
    np.save(unswitch.folder / "in.npy", BYTES.astype(np.float32))
    flags = "--image=0=rgba32f:@in.npy", "--sampler=0=nearest:border:unnormalized"
    lookup = "textureLod(t, at + vec2(2.5, 0.5), 0)"
    got = values_of(unswitch, "layout(binding = 0) uniform sampler2D t;", lookup, *flags)
    assert (got[:, :6] == BYTES[:, 2:]).all() and not got[:, 6:].any()
    for image, sampler, complaint in [
        ("8x6:mips", "linear:unnormalized", "no layers or mips"),
        ("8x6", "linear:repeat:unnormalized", "takes clamp or border"),
    ]:
        flags = f"--image=0=rgba8:{image}:zero", f"--sampler=0={sampler}"
        assert complaint in " ".join(run(unswitch, "--buffer=9=f32:192", *flags, status=2).stderr.split())


@pytest.mark.parametrize(
    ("sampler", "value"),
    [("linear", 2), ("linear:mip-nearest", 0), ("nearest", 0), ("nearest:mip-linear", 2)],
)
def test_levels_may_have_a_filter_of_their_own(unswitch, sampler, value):
    np.save(unswitch.folder / "in.npy", np.array([0, 0, 0, 0, 8], np.float32))
    flags = "--image=0=r32f:2x2:mips:@in.npy", f"--sampler=0={sampler}"
    got = values_of(
        unswitch, "layout(binding = 0) uniform sampler2D t;", "textureLod(t, vec2(0.5), 0.25)", *flags
    )
    np.testing.assert_allclose(got[..., 0], value, atol=0.1)


@pytest.mark.parametrize("reduction", ["min", "max"])
def test_a_sampler_reduces(unswitch, reduction):
    depth = RANDOM.random((12, 16), np.float32)
    np.save(unswitch.folder / "in.npy", depth)
    lookup = "textureLod(t, (at + 0.5) / vec2(8, 6), 0)"
    flags = "--image=0=r32f:@in.npy", f"--sampler=0=linear:{reduction}"
    got = values_of(unswitch, "layout(binding = 0) uniform sampler2D t;", lookup, *flags)
    np.testing.assert_array_equal(got[..., 0], getattr(depth.reshape(6, 2, 8, 2), reduction)((1, 3)))


@pytest.mark.parametrize("texel_format", ["rgb10_a2", "r11f_g11f_b10f"])
def test_a_packed_random_range_follows_the_seed(unswitch, texel_format):
    image = f"{texel_format}:8x6:random:0.25:0.5"
    first, second = (fetched(unswitch, image, f"--seed={seed}")[..., :3] for seed in (1, 2))
    assert (first != second).mean() > 0.8 and (first[..., 0] != first[..., 1]).mean() > 0.8
    assert 0.249 < second.min() < 0.3 and 0.45 < second.max() < 0.501


def test_a_nan_stays_in_its_channel_of_a_packed_float(unswitch):
    texels = np.full((6, 8, 3), [-np.nan, 2, 2], np.float32)
    np.save(unswitch.folder / "in.npy", texels)
    np.testing.assert_array_equal(fetched(unswitch, "r11f_g11f_b10f:@in.npy")[..., :3], texels)


def test_smaller_levels_are_means_of_a_file(unswitch):
    layers = RANDOM.random((2, 12, 16, 4), np.float32)
    np.save(unswitch.folder / "in.npy", layers)
    declaration = "layout(binding = 0) uniform sampler2DArray t;"
    lookup = "texelFetch(t, ivec3(at, 1), 1) + textureQueryLevels(t)"
    got = values_of(unswitch, declaration, lookup, "--image=0=rgba32f:mips:@in.npy", "--sampler=0=nearest")
    np.testing.assert_allclose(got, layers[1].reshape(6, 2, 8, 2, 4).mean((1, 3)) + 5, atol=1e-5)


def test_a_strip_of_faces_is_a_cube(unswitch):
    unswitch.write("in.png", png.encode(np.arange(6).repeat(4).reshape(12, 2), png.GREY))
    lookup = "textureLod(t, vec3(equal(ivec3(at.y / 2), ivec3(0, 1, 2))) * (1 - at.y % 2 * 2), 0)"
    flags = ("--image=0=r8:@in.png", "--sampler=0=nearest")
    got = values_of(unswitch, "layout(binding = 0) uniform samplerCube t;", lookup, *flags)
    assert (got[:, 0, 0] * 255).round().tolist() == [0, 1, 2, 3, 4, 5]


def test_a_shadow_sampler_compares(unswitch):
    np.save(unswitch.folder / "in.npy", GREYS[..., 0])
    declaration = "layout(binding = 0) uniform sampler2DShadow t;"
    lookup = "textureLod(t, vec3((at + 0.5) / vec2(8, 6), 0.5), 0)"
    got = values_of(unswitch, declaration, lookup, "--image=0=d32f:@in.npy", "--sampler=0=nearest:less")
    assert (got[..., 0] == (GREYS[..., 0] > 127)).all()
    assert (
        ":less"
        in run(
            unswitch, "--buffer=9=f32:192", "--image=0=d32f:8x6:zero", "--sampler=0=nearest", status=2
        ).stderr
    )


def test_every_shape_of_storage_image_is_laid_out_by_layer_and_row(unswitch):
    shapes = {
        "1D": ("48", "i"),
        "1DArray": ("8x6", "at"),
        "2DArray": ("8x2x3", "ivec3(at.x, at.y % 2, at.y / 2)"),
        "3D": ("8x3x2", "ivec3(at.x, at.y % 3, at.y / 3)"),
        "CubeArray": ("2x2x12", "ivec3(i % 2, i / 2 % 2, i / 4)"),
        "Buffer": ("48", "i"),
    }
    write_shader(
        unswitch,
        "layout(binding = 9) uniform isamplerBuffer source;"
        + "".join(f"layout(binding = {n}, r32i) uniform iimage{kind} o{n};" for n, kind in enumerate(shapes)),
        "".join(
            f"imageStore(o{n}, {at}, texelFetch(source, i) + {n});"
            for n, (_, at) in enumerate(shapes.values())
        ),
    )
    images = [f"--image={n}=r32i:{size}" for n, (size, _) in enumerate(shapes.values())]
    run(unswitch, "--image=9=r16i:48:index", *images)
    for n in range(len(shapes)):
        assert (dumped(unswitch, n, np.int32) == np.arange(48) + n).all()


def write_copier(unswitch, texel_format, change):
    write_shader(
        unswitch,
        f"layout(binding = 0) uniform texture2D t;"
        f"layout(binding = 1, {texel_format}) uniform image2D result;",
        f"vec4 c = texelFetch(t, at, 0); {change}; imageStore(result, at, c);",
    )
    unswitch.write("in.png", png.encode(BYTES, png.RGBA))
    return "--image=0=rgba8:@in.png", f"--image=1={texel_format}:8x6"


@pytest.mark.parametrize("texel_format", ["rgba8", "rgba16f", "rgb10_a2"])
def test_a_wrong_texel_is_named_and_pictured(unswitch, texel_format):
    flags = write_copier(unswitch, texel_format, "if (K == 1 && i == 19) c.b = fract(c.b + 0.5)")
    stale = unswitch.write("dump/K=0.0.1.diff.png", "of an earlier run")
    done = run(unswitch, *flags, "--tune=K=0,1", status=1)
    assert "1 of 48 texels differ" in done.stdout and "texel (3, 2) is" in done.stdout
    assert ("in channel b" in done.stdout) == (texel_format != "rgb10_a2")
    (picture,) = (unswitch.folder / "dump").glob("*.diff.png")
    assert picture != stale
    assert np.argwhere(png.decode(picture)[..., 0] == 255).tolist() == [[2, 3]]
    shown = png.decode(unswitch.folder / "dump" / "K=0.0.1.png")[..., :3]
    np.testing.assert_allclose(shown / np.iinfo(shown.dtype).max, BYTES[..., :3] / 255, atol=1e-3)


def test_one_step_of_a_two_bit_alpha_is_wrong(unswitch):
    write_shader(
        unswitch,
        "layout(binding = 0, rgb10_a2) uniform writeonly image2D result;",
        "imageStore(result, at, vec4(vec3(0.25 + K % 2 / 1023.0), K == 2 ? 0.66 : 1));",
    )
    done = run(unswitch, "--image=0=rgb10_a2:8x6", "--tune=K=0,1,2", status=1)
    assert "variant K=2 of s is wrong" in done.stderr


def test_expected_pictures_allow_one_step_and_show_what_was_never_written(unswitch):
    flags = (
        *write_copier(unswitch, "rgba8", "if (K == 1 && at.y == 5) return; c -= 1 / 255.0"),
        "--expect=1=in.png",
    )
    run(unswitch, *flags)
    assert "channels g, b and a differ too" in run(unswitch, *flags, "--atol=0", status=1).stdout
    assert "left 8 of the 48 texels unwritten" in run(unswitch, *flags, "--spec=K=1", status=1).stdout


def test_diff_tells_rounding_from_swapped_channels(unswitch):
    flags = write_copier(unswitch, "rgba8", "c.r += K == 1 && i < 9 ? 1 / 255.0 : 0; c = K == 2 ? c.bgra : c")
    for k in range(3):
        run(unswitch, *flags, f"--spec=K={k}", "-o", f"{k}.json")
    rounded, swapped = (unswitch("diff", "0.json", f"{k}.json", status=None).stdout for k in (1, 2))
    assert "rounded" in rounded and "changed outputs" in swapped


def test_an_image_changed_in_place_is_restored_before_each_sample(unswitch, faulty):
    declaration = "layout(binding = 0, r32f) uniform image2D state;"
    write_shader(unswitch, declaration, "imageStore(state, at, imageLoad(state, at) + 1);")
    _, calls = faulty(
        "run",
        "s.comp",
        "--groups=1",
        "--image=0=r32f:8x6:random",
        "--max-time=0.01",
        "-o",
        "r.json",
        status=0,
        validate=True,
    )
    samples = unswitch.json("report", "r.json")["experiments"][0]["variants"][0]["samples_ns"]
    assert calls.count("vkCmdCopyBufferToImage") > len(samples) > 4


@pytest.mark.parametrize(
    ("image", "message"),
    [
        ("rgba:8x6", "did you mean rgba8"),
        ("rgba16f:8x6", "the shader declares rgba8"),
        ("rgba8:8x6x2", "give a size like WxH"),
        ("rgba8:8*6", "it is rgba8:48, and the shader takes a storage 2D image"),
        ("rgba8:8x6:mips=5", "at most 4 mip levels"),
        ("rgba8:8x0", "in '8x0'"),
        ("rgba8:8x6:const:255", "its values run from 0 to 1"),
        ("rgba8:100000x1", "100000 texels in x, and the device's limit is"),
        ("rgba8:in.png", "write rgba8:@in.png"),
        ("rgba8:4x4:@in.png", "in.png has 8x6 texels"),
        ("r8:@in.png", "it uses channel g, which r8 lacks"),
        ("rgba8:@cut.png", "cut short"),
        ("rgba8:@bright.npy", "scale its values"),
        ("rgba8:@s.comp", "no PNG or .npy file"),
    ],
)
def test_a_mistake_is_named(unswitch, image, message):
    source, _ = write_copier(unswitch, "rgba8", "")
    unswitch.write("cut.png", png.encode(BYTES, png.RGBA)[:100])
    np.save(unswitch.folder / "bright.npy", BYTES.astype(float))
    assert message in run(unswitch, source, f"--image=1={image}", status=2).stderr


def test_a_format_that_cannot_be_filtered_is_named(unswitch):
    write_shader(
        unswitch, "layout(binding = 0) uniform usampler2D t;" + OUT, "o[i] = textureLod(t, vec2(at), 0);"
    )
    done = run(unswitch, "--buffer=9=f32:192", "--image=0=r32ui:8x6:index", "--sampler=0=linear", status=3)
    assert "the device lacks r32ui images for linear filtering; give a nearest sampler" in done.stderr


PYRAMID = """
images: {depth: "r32f:@in.npy", pyramid: "r32f:8x6:mips"}
passes:
  - {shader: s.comp, bind: {0: depth, 1: pyramid}, groups: 1}
  - {shader: s.comp, bind: {0: pyramid@0+1, 1: pyramid@1}, groups: 1}
  - {shader: s.comp, bind: {0: pyramid@1+1, 1: pyramid@2}, groups: 1}
  - {shader: s.comp, bind: {0: pyramid@2+1, 1: pyramid@3}, groups: 1}
"""


def test_passes_build_a_pyramid_level_by_level_and_show_their_shares(unswitch):
    write_shader(
        unswitch,
        "layout(binding = 0) uniform texture2D above; layout(binding = 1, r32f) uniform image2D below;",
        "if (all(lessThan(at, imageSize(below)))) imageStore(below, at, texelFetch(above, 2 * at, 0) + 1);",
    )
    depth = RANDOM.random((12, 16), np.float32)
    levels = [depth[:: 2 << n, :: 2 << n][: max(6 >> n, 1), : 8 >> n] + n + 1 for n in range(4)]
    expected = np.concatenate([level.ravel() for level in levels])
    np.save(unswitch.folder / "in.npy", depth)
    np.save(unswitch.folder / "all.npy", expected)
    unswitch.write("case.yaml", PYRAMID)
    arguments = ("run", "case.yaml", "--expect=pyramid=all.npy", "--max-time=0.01")
    unswitch(*arguments, "-o", "r.json")
    passes = unswitch.json("report", "r.json")["experiments"][0]["variants"][0]["passes"]
    assert len(passes) == 4 and sum(each["share"] for each in passes) == pytest.approx(1)
    assert passes[3]["name"] in unswitch("report", "r.json", "--details").stdout
    expected[48 + 12 + 1] = 0
    np.save(unswitch.folder / "all.npy", expected)
    assert "texel (1, 0) of level 2 is" in unswitch(*arguments, status=1).stdout


def test_an_unbounded_array_of_textures(unswitch):
    unswitch.write(
        "s.comp",
        f"""#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 3) in;
layout(binding = 0) uniform sampler2D t[]; {OUT}
void main() {{ uint i = gl_LocalInvocationIndex; o[i] = textureLod(t[nonuniformEXT(i)], vec2(0), 0); }}
""",
    )
    unswitch.write(
        "case.yaml",
        """
images: {a: "r32f:1x1:const:3", b: "r16f:2x2:const:5"}
samplers: {0: nearest}
buffers: {9: "f32:12"}
passes: [{shader: s.comp, bind: {0: [a, b, a]}, groups: 1}]
""",
    )
    done = unswitch("run", "case.yaml", "--check", "--dump=dump", status=None)
    if "the device lacks" in done.stderr and "UNSWITCH_CURRENT_STACK" not in os.environ:
        pytest.skip("this lavapipe has no descriptor indexing")
    assert done.returncode == 0, done.stderr
    assert dumped(unswitch, 9, np.float32)[::4].tolist() == [3, 5, 3]


@pytest.mark.slow
def test_a_gpu_that_skips_reading_back_still_finds_one_texel(unswitch, faulty):
    write_shader(
        unswitch,
        "layout(binding = 0, rgba32f) writeonly uniform image2D o;",
        "at = ivec2(gl_GlobalInvocationID.xy);"
        "imageStore(o, at, vec4(at, K == 2 && at == ivec2(255, 257), 1));",
    )
    flags = ("--image=0=rgba32f:256x258", "--threads=256,258", "--tune=K=0..2", "--check", "-o", "r.json")
    faulty("run", "s.comp", *flags, status=1, fault="discrete", validate=True)
    variants = unswitch.json("report", "r.json", status=None)["experiments"][0]["variants"]
    assert [variant["status"] for variant in variants] == ["ok", "ok", "wrong"]
    assert "texel (255, 257) is 1" in variants[2]["reason"]


def test_a_depth_image_stays_on_the_graphics_queue(unswitch, faulty):
    write_shader(unswitch, "layout(binding = 0) uniform texture2D t;" + OUT, "o[i] = texelFetch(t, at, 0);")
    arguments = ("run", "s.comp", "--image=0=d16:8x6:random", "--buffer=9=f32:192", "--groups=1")
    faulty(*arguments, "--max-time=0.01", status=0, fault="two-queues")
    done, _ = faulty(*arguments, "--queue=compute", status=3, fault="two-queues")
    assert "give --queue graphics" in done.stderr
