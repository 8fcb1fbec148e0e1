"""Does what `advise` and `rewrite` tell a user to do, from their Markdown alone."""

import re
import subprocess
from typing import NamedTuple

import numpy as np

PUSH_BLOCK = r"(layout\([^)]*push_constant[^)]*\)\s*uniform\s+\w+\s*\{[^}]*)(\}[^;]*;)"


class Step(NamedTuple):
    sentence: str
    language: str
    code: str


def steps_of(markdown):
    found = re.findall(r"^([^`\n].*)\n(?:\n```(\w+)\n((?s:.*?))```\n)?", markdown, re.M)
    return [Step(sentence.replace("\\", ""), language, code) for sentence, language, code in found]


def replace_once(pattern, replace, source):
    changed, count = re.subn(pattern, replace, source, count=1)
    assert count == 1, f"{pattern} is not in the shader"
    return changed


def read_instead(source, member, name):
    """Leaves the blocks alone."""
    end = re.search(f"{PUSH_BLOCK}|// here", source).end()
    return source[:end] + re.sub(rf"(?<![\w.]){re.escape(member)}(?!\w)", name, source[end:])


def follow(steps, source):
    """Declarations go after the push block, which must precede the functions, or else after `// here`."""
    added = ""
    for sentence, language, code in steps:
        for name, member in re.findall(r"(\w+)(?: = [^= \n]*(?: / \S+)?)?; // in place of (\S+)", code):
            source = read_instead(source, member, name)
        for name, member in re.findall(r"(\w+_hoisted) in place of (\S+)[,.] ", sentence):
            source = read_instead(source, member, name)
        if sentence.startswith("Delete the declaration"):
            for number in re.findall(r"\d+", sentence):
                source = replace_once(rf"layout\s*\(constant_id = {number}\)[^;]*;", "", source)
        elif "must lose its const" in sentence:
            source = re.sub(r"^const (.*// derived)$", r"\1", source, flags=re.M)
        elif language != "glsl":
            continue
        elif "after #version" in sentence:
            source = replace_once(r"#version .*\n", rf"\g<0>{code}", source)
        elif "workgroup's layout" in sentence:
            source = replace_once(r"local_size_x_id = \d+", code, source)
        elif "end of the push-constant block" in sentence:
            source = replace_once(PUSH_BLOCK, rf"\g<1>\n{code}\g<2>", source)
        elif "in place of void main()" in sentence:
            source = replace_once(r"void main\(\)", code, source)
        elif "end of the file" in sentence:
            source += code
        else:
            assert re.match("Add this (block|after that block|before the code)", sentence), sentence
            added += code
    place = PUSH_BLOCK if re.search(PUSH_BLOCK, source) else "// here"
    return replace_once(place, rf"\g<0>\n{added}", source)


HOST = """#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static void show(const char *what, unsigned at, const void *bytes, size_t size) {{
    printf("%s %u ", what, at);
    for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *)bytes)[i]);
    printf("\\n");
}}
#define vkCmdPushConstants(commands, layout, stages, offset, size, bytes) show("push", offset, bytes, size)
#define memcpy(to, bytes, size) show("uniform", 0, bytes, size)

int main(void) {{
{body}
    return 0;
}}
"""


def host_program(steps, values):
    blocks = [step.code for step in steps if step.language == "c"]
    body = ""
    if blocks and "moved" not in blocks[0]:
        fields, entries, *blocks = blocks
        given = ", ".join(values[name] for name in re.findall(r"(\w+);", fields))
        body += f"""struct Constants {{\n{fields}}} data = {{{given}}};
            const VkSpecializationMapEntry entries[] = {{\n{entries}}};
            for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
                show("spec", entries[i].constantID, (char *)&data + entries[i].offset, entries[i].size);\n"""
    for block in blocks:
        for kind, name in re.findall(r"(\w+) (\w+); // offset", block):
            body += f"const {kind} {name} = {values[name]};\n"
        body += block
    return HOST.format(body=body)


def decoded(data, kind):
    return np.frombuffer(data, "<u4" if kind == "bool" else f"<{kind[0]}{int(kind[1:]) // 8}", 1)[0].item()


def host_flags(tool, steps, interface, values):
    """Runs the host's code with `values`, which are C by name, and gives the bytes that it hands to Vulkan as
    flags for the shader that `interface` describes."""
    program = tool.write("host.c", host_program(steps, values))
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-unused-function"]
    subprocess.run(["g++", "-fsyntax-only", "-std=c++11", *strict, "-xc++", program], check=True)
    subprocess.run(["gcc", "-std=c11", *strict, program, "-o", tool.folder / "host"], check=True)
    flags = []
    for line in subprocess.check_output([tool.folder / "host"], text=True).splitlines():
        what, at, digits = line.split()
        at, data = int(at), bytes.fromhex(digits)
        if what == "spec":
            (constant,) = [constant for constant in interface["constants"] if constant["id"] == at]
            assert len(data) * 8 == (32 if constant["type"] == "bool" else int(constant["type"][1:]))
            flags.append(f"--spec={at}={decoded(data, constant['type'])}")
            continue
        assert what != "push" or at + len(data) == interface["push_bytes"]
        members = interface["push"] if what == "push" else interface["bindings"][-1]["members"]
        flags += [
            f"--{what}=@{member['offset']}={decoded(data[member['offset'] - at :], member['type'])}"
            for member in members
            if member["offset"] >= at
        ]
    return flags
