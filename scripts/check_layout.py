#!/usr/bin/env python3
"""Checks what the files under src/ include, and that a type's name has one meaning. Prints each offence."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder includes only from those after it.
LAYERS = [
    *("cli", "worker", "advise", "tune", "capture", "study", "inspect", "case", "source", "options"),
    *("report", "chart", "render", "json", "measure", "gpu", "rewrite", "spirv", "data", "stats"),
    *("model", "base"),
]
ALSO_BARRED = {"case": {"report", "chart", "render"}}

# A C file is declared by a header of its own name, or by the one that its folder shares.
SHARED_HEADERS = {
    "base": "os.h",
    "cli": "commands.h",
    "gpu": "internal.h",
    "json": "result.h",
    "report": "tables.h",
    "rewrite": "passes.h",
    "spirv": "module.h",
    "study": "build.h",
}

COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")

Sources = dict[str, str]  # text by path under src/


def folder_of(path: str) -> str:
    return path.split("/")[0]


def includes(text: str) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.M)


def check_layers(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        folder = folder_of(path)
        if folder not in LAYERS:
            yield f"src/{path}: its folder is missing from LAYERS in scripts/check_layout.py"
            continue
        barred = {*LAYERS[: LAYERS.index(folder)], *ALSO_BARRED.get(folder, ()), ".."}
        for header in includes(text):
            if folder_of(header) in barred:
                yield f"src/{path}: {folder} may not include {header}"


def check_vulkan(sources: Sources) -> Iterator[str]:
    def brings_vulkan(header: str, through: tuple[str, ...] = ()) -> bool:
        if header.startswith(("volk", "vulkan/")):
            return True
        inner = includes(sources.get(header, "")) if folder_of(header) == "gpu" else []
        return any(brings_vulkan(other, (*through, header)) for other in inner if other not in through)

    for path, text in sources.items():
        for header in includes(text):
            if folder_of(path) != "gpu" and brings_vulkan(header):
                yield f"src/{path}: only gpu may see Vulkan, which {header} brings"


def check_own_headers(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        if path.endswith(".c"):
            header = path.removesuffix(".c") + ".h"
            if header not in sources and folder_of(path) in SHARED_HEADERS:
                header = f"{folder_of(path)}/{SHARED_HEADERS[folder_of(path)]}"
            if header not in includes(text):
                yield f"src/{path}: it must be declared by {header}, and include that"


def typedef_names(text: str) -> Iterator[str]:
    code = COMMENT_OR_LITERAL.sub(" ", text)
    for keyword in re.finditer(r"\btypedef\b", code):
        rest = code[keyword.end() :]
        while "{" in (declaration := rest.partition(";")[0]):
            rest = re.sub(r"\{[^{}]*\}", " ", rest, count=1)
        # A pointer to a function has its name in brackets; any other type has it last.
        pointers = re.findall(r"\(\s*\w*\s*\*\s*(\w+)\s*\)\s*\(", declaration)
        yield from pointers[:1] or re.findall(r"\w+", re.sub(r"\(.*\)|\[.*\]", " ", declaration))[-1:]


def check_typedefs(sources: Sources) -> Iterator[str]:
    homes: dict[str, str] = {}
    for path, text in sources.items():
        for name in typedef_names(text):
            if name in homes:
                yield f"src/{path}: the type {name} is also defined in src/{homes[name]}"
            homes.setdefault(name, path)


def main() -> int:
    root = Path(__file__).resolve().parents[1] / "src"
    sources = {str(path.relative_to(root)): path.read_text("utf-8") for path in sorted(root.rglob("*.[ch]"))}
    checks = (check_layers, check_vulkan, check_own_headers, check_typedefs)
    offences = [offence for check in checks for offence in check(sources)]
    for offence in offences:
        print(offence, file=sys.stderr)
    return 1 if offences else 0


if __name__ == "__main__":
    sys.exit(main())
