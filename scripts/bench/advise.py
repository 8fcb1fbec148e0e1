#!/usr/bin/env python3
"""How long `unswitch advise` takes, and how many pipelines it builds, as the constants grow in number."""

from tool import Tool, parser, report


def shader(constants: int) -> str:
    """C0 selects in the inner loop, C1 and C2 remove work only together, and the rest are used once."""
    declarations = "".join(
        f"layout(constant_id = {i}) const uint C{i} = {int(i not in (1, 2))};\n" for i in range(constants)
    )
    once = " + ".join(f"C{i}" for i in range(3, constants))
    return f"""#version 450
layout(local_size_x = 256) in;
{declarations}
layout(binding = 0) writeonly buffer Out {{ uint outputs[]; }};
layout(push_constant) uniform Push {{ uint steps; }};
void main() {{
    uint value = gl_GlobalInvocationID.x, side = value;
    for (uint i = 0; i < steps; i++) {{
        switch (C0) {{
        case 0: value = value * 3 + i; break;
        case 1: value = value * value + 5; break;
        default: value ^= value >> 3;
        }}
        side = side * side + (side >> 5);
    }}
    outputs[gl_GlobalInvocationID.x] = value + (side & (C1 | C2)) + {once};
}}
"""


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--threads", default="4M")
    options = flags.parse_args()
    tool = Tool(options)
    for constants in (4, 8, 16, 32):
        (tool.folder / "many.comp").write_text(shader(constants))
        grid = ["--threads", options.threads, "--buffer", f"0=u32:{options.threads}"]
        result = tool.measure("advise", "many.comp", "--push", "steps=256", *grid)
        variants = [variant for experiment in result["experiments"] for variant in experiment["variants"]]
        pipelines = len({variant["compile_ns"] for variant in variants})  # each is built, and timed, once
        slowest = max(variant["median_ns"] for variant in variants) / 1e3
        measured = f"{tool.seconds:.1f} s, {pipelines} pipelines, dispatches up to {slowest:.0f} µs"
        kept = ",".join(result["advice"]["specialize"])
        advice = f"keeps {kept or 'none'}, {len(result['advice']['undecided'])} undecided"
        print(f"{result['device']['name']}, {constants} constants: {measured}; {advice}")
        if constants == 16:
            report("advise on 16 constants", f"{tool.seconds:.1f} s", "20 s", tool.seconds <= 20)


if __name__ == "__main__":
    main()
