import re

import numpy as np
import yaml
from user_shaders import SCALE, build, dumped, link, scaled, shader

NO_DRIVER = {"VK_ICD_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"}


def test_lists_what_the_host_must_know_without_a_gpu(unswitch):
    unswitch.write("scale.comp", SCALE)
    found = unswitch.json("inspect", "scale.comp", env=NO_DRIVER)
    assert [(c["id"], c["name"], c["type"], c["default"], c["class"]) for c in found["constants"]] == [
        (0, "SCALE", "u32", 3, "movable"),
        (1, None, "u32", 32, "pinned"),
        (2, "UNUSED", "f32", 0.1, "unused"),
    ]
    assert "workgroup size" in found["constants"][1]["reason"]
    assert [(m["name"], m["offset"], m["used"]) for m in found["push"]] == [
        ("n", 0, True),
        ("bias", 4, True),
        ("padding", 8, False),
    ]
    assert [(b["binding"], b["name"], b["access"]) for b in found["bindings"]] == [
        (0, "source", "read"),
        (1, "result", "write"),
    ]
    assert (found["workgroup_size"], found["capabilities"]) == ([32, 1, 1], ["Shader"])

    table = unswitch("inspect", "scale.comp", env=NO_DRIVER).stdout
    assert re.search(r"0 +SCALE +u32 +3 +movable", table) and re.search(r"@4 +bias +u32", table)


def test_several_entry_points_are_listed(unswitch):
    first = build(unswitch, "a", shader("data[i] = 1;"), "-e", "first", "--sep", "main")
    second = build(unswitch, "b", shader("data[i] = 2;", size=16), "-e", "second", "--sep", "main")
    both = link(unswitch, "both.spv", first, second)
    assert [entry["name"] for entry in unswitch.json("inspect", both)["entry_points"]] == ["first", "second"]
    assert unswitch.json("inspect", both, "--entry", "second")["workgroup_size"] == [16, 1, 1]


def test_the_template_runs_once_it_is_filled_in(unswitch):
    unswitch.write("my: #shader.comp", SCALE.replace("SCALE = 3", "SCALE = FACTOR"))
    unswitch("inspect", "my: #shader.comp", "-DFACTOR=5", "--template", "-o", "case.yaml")
    assert "--push n=<u32>,bias=<u32>" in unswitch("run", "case.yaml", status=2).stderr

    text = (unswitch.folder / "case.yaml").read_text()
    for key, value in {"n": 100, "bias": 2, "0": "u32:100:index", "1": "u32:100", "threads": 100}.items():
        text = re.sub(rf"^( *{key}:)", rf"\1 {value}", text, flags=re.MULTILINE)
    unswitch.write("case.yaml", text.replace("# vary:", "vary:").replace("# SCALE:", "SCALE:"))
    unswitch("run", "case.yaml", "--check", "--dump", "dump")
    assert dumped(unswitch, "push") == scaled(5, 2)


EVERYTHING = """#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4) in;
layout(buffer_reference) buffer Words { uint words[]; };
struct Item { vec2 place; uint kind; };
layout(push_constant) uniform Push { Words extra; vec2 shift; };
layout(binding = 0) uniform Settings { uint mode; };
layout(binding = 1) readonly buffer Items { Item items[]; };
layout(binding = 2) readonly buffer Part { float values[]; } parts[2];
layout(binding = 3) uniform sampler2D photo;
layout(binding = 4) uniform usamplerBuffer table;
layout(binding = 5, r32f) writeonly uniform image2D picture;
void main() {
    int i = int(gl_GlobalInvocationID.x);
    float sum = items[i].place.y + shift.y + parts[1].values[i] + textureLod(photo, vec2(0.5), 0).r;
    sum += float(mode + items[i].kind + extra.words[i] + texelFetch(table, i).r);
    imageStore(picture, ivec2(i, 0), vec4(sum + shift.x));
}
"""


def test_lists_images_arrays_addresses_and_members(unswitch):
    unswitch.write("all.comp", EVERYTHING)
    found = unswitch.json("inspect", "all.comp")
    assert [(i["name"], i["kind"], i["format"], i["type"], i["takes_sampler"]) for i in found["images"]] == [
        ("photo", "sampled 2D image with a sampler", None, "f32", True),
        ("table", "uniform texel buffer", None, "u32", False),
        ("picture", "storage 2D image", "r32f", "f32", False),
    ]
    assert [b["array"] for b in found["bindings"]] == [None, None, 2]
    assert [tuple(m.values()) for m in found["bindings"][1]["layout"]] == [
        ("items[].place", 0, "f32", 2),
        ("items[].kind", 8, "u32", 1),
    ]
    assert [m["address"] for m in found["push"]] == ["always", None, None]
    assert (found["unsupported"], found["reads_stored_addresses"]) == ([], False)
    table = unswitch("inspect", "all.comp").stdout
    for row in (
        r"extra +u64 +a buffer's address",
        r"parts +storage +of 2",
        r"picture +storage 2D image +write +r32f",
        r"@0 +items\[\]\.place +f32 × 2",
    ):
        assert re.search(row, table), row


def test_the_template_asks_for_every_kind_of_input(unswitch):
    unswitch.write("all.comp", EVERYTHING)
    text = unswitch("inspect", "all.comp", "--template").stdout
    assert "such as u32:1M:zero,items[].place=random" in text and "# vary: [mode]" in text
    case = yaml.safe_load(text)
    filled = {
        "push": {"shift": [1, 2]},
        "uniform": {"mode": 4},
        "buffers": {
            "pointee1": "u32:4:index",
            1: "u32:16:const:8,items[].place=const:16",
            2: "f32:4:const:32",
        },
        "images": {3: "r32f:2x2:const:64", 4: "r32ui:4:const:128", 5: "r32f:4x1"},
        "samplers": {3: "nearest"},
    }
    for section, values in filled.items():
        assert {key for key, value in case[section].items() if value is None} == set(values)
        case[section] |= values
    unswitch.write("case.yaml", yaml.safe_dump(case | {"threads": 4}))
    np.save(unswitch.folder / "want.npy", np.arange(4, dtype="f4").reshape(1, 4) + 255)
    unswitch("run", "case.yaml", "--check", "--expect", "5=want.npy", "--vary", "mode")


def test_addresses_in_a_buffer_are_pointed_out(unswitch):
    linked = EVERYTHING.replace("Item items[];", "Words more; Item items[];").replace(
        "extra.words", "more.words"
    )
    unswitch.write("linked.comp", linked)
    assert "reads addresses from a buffer" in unswitch("inspect", "linked.comp").stdout


def test_a_broken_module_is_an_error_with_its_place(unswitch):
    module = (unswitch.folder / build(unswitch, "scale", SCALE)).read_bytes()
    unswitch.write("cut.spv", module[:200])
    assert re.search(r"cut\.spv: .*byte", unswitch("inspect", "cut.spv", status=2).stderr)
    unswitch.write("text.spv", SCALE)
    assert "text.spv: " in unswitch("inspect", "text.spv", status=2).stderr


def test_compiler_errors_have_file_and_line(unswitch):
    unswitch.write("lib/part.glsl", "// line 1\nuint part() { return nothing; }\n")
    source = '#extension GL_GOOGLE_include_directive : require\n#include "part.glsl"'
    unswitch.write("main.comp", shader("", source))
    message = unswitch("inspect", "main.comp", "-I", "lib", status=2).stderr
    assert "lib/part.glsl:2" in message and "nothing" in message


def test_the_users_compiler_gets_its_arguments_and_no_shell(unswitch):
    unswitch.write("my tools/glslang", '#!/bin/sh\nexec glslangValidator "$@"\n').chmod(0o755)
    unswitch.write("$(a); b.glsl", SCALE.replace("SCALE = 3", "SCALE = A + B"))
    found = unswitch.json(
        "inspect", "$(a); b.glsl", "--compiler", "my tools/glslang -DA=4", "-D", "B=(1 + 2)"
    )
    assert found["constants"][0]["default"] == 7
    assert "cannot run absent" in unswitch("inspect", "$(a); b.glsl", "--compiler=absent", status=2).stderr


def test_glsl_as_windows_saves_it(unswitch):
    unswitch.write("scale.comp", "\ufeff" + SCALE.replace("\n", "\r\n"))
    assert unswitch.json("inspect", "scale.comp")["constants"][0]["name"] == "SCALE"


def test_a_macro_for_a_compiled_module_is_refused(unswitch):
    assert "compiled already" in unswitch("inspect", build(unswitch, "s", SCALE), "-DA", status=2).stderr


def test_a_file_in_another_language_is_told_apart_from_bad_glsl(unswitch):
    unswitch.write("a.hlsl", "[numthreads(1, 1, 1)] void main() {}")
    assert "another language as a .spv file" in unswitch("inspect", "a.hlsl", status=2).stderr


def test_a_workgroup_size_with_two_defaults_shows_both(unswitch):
    source = SCALE.replace("void main", "layout(constant_id = 1) const uint W = 8;\nvoid main")
    text = unswitch("inspect", build(unswitch, "s", source, "-g0")).stdout
    assert re.search(r"Workgroup size: (8 or 32|32 or 8) \(constant 1\) ", text)


def test_the_template_keeps_a_binding_of_another_set_from_becoming_a_float(unswitch):
    unswitch.write("s.comp", SCALE.replace("binding = 1", "set = 1, binding = 10"))
    assert list(yaml.safe_load(unswitch("inspect", "s.comp", "--template").stdout)["buffers"]) == [0, "1.10"]


def test_a_template_does_not_replace_a_case(unswitch):
    case = unswitch.write("case.yaml", "filled in")
    done = unswitch("inspect", unswitch.root / "examples" / "blur.comp", "--template", "-o", case, status=2)
    assert "exists" in done.stderr and case.read_text() == "filled in"
