#!/usr/bin/env python3
"""Writes the tables that come from Khronos's registries, so that a build needs no current headers.

    generate_tables.py PREFIX [--check]

PREFIX holds share/vulkan/registry/vk.xml and include/spirv/unified1/spirv.core.grammar.json.
scripts/tables runs this with the pinned versions. What they do not say is in feature_rules.py.
"""

import argparse
import json
import re
import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import feature_rules as rules

BASIC = "VkPhysicalDeviceFeatures"
ALL_OF_1_2 = "VkPhysicalDeviceVulkan12Features"
MINORS = (1, 2, 3)  # of the Vulkan versions that unswitch asks for


@dataclass(frozen=True)
class Feature:
    """As in src/gpu/feature_table.h."""

    name: str = ""
    extension: str = ""
    core: int = 0  # a minor version
    type: int = 0
    flag: int = 0
    flag_in_1_2: int = 0
    subgroup_operation: int = 0


def minor_of(name: str) -> int | None:
    version = re.fullmatch(r"VK_(?:\w+_)?VERSION_1_(\d+)", name)
    return int(version[1]) if version else None


def is_for_vulkan(element: ET.Element) -> bool:
    return "vulkan" in element.get("api", element.get("supported", "vulkan")).split(",")


class Registry:
    def __init__(self, path: Path) -> None:
        self.root = ET.parse(path).getroot()
        self.extensions = {each.attrib["name"]: each for each in self.root.iterfind("extensions/extension")}
        self.structures = {
            each.attrib["name"]: each for each in self.root.iterfind("types/type[@category='struct']")
        }
        self.numbers = dict(self.enumerants())
        self.versions: dict[str, int] = {  # that brought a type
            each.attrib["name"]: minor_of(version.attrib["name"]) or 0
            for version in filter(is_for_vulkan, self.root.iterfind("feature"))
            for each in version.iterfind("require/type")
        }

    def enumerants(self) -> Iterator[tuple[str, int]]:
        for parent in (
            *self.root.iterfind("enums"),
            *self.root.iterfind("feature"),
            *self.extensions.values(),
        ):
            for each in parent.iter("enum"):
                if "offset" in each.attrib:
                    extension = int(each.get("extnumber") or parent.attrib["number"])
                    yield each.attrib["name"], structure_type(extension, int(each.attrib["offset"]))
                elif "bitpos" in each.attrib:
                    yield each.attrib["name"], 1 << int(each.attrib["bitpos"])
                elif each.get("value", "").isdecimal():
                    yield each.attrib["name"], int(each.attrib["value"])

    def number(self, name: str) -> int:
        alias = self.root.find(f".//enum[@name='{name}'][@alias]")
        return self.numbers[name] if alias is None else self.number(alias.attrib["alias"])

    def unaliased(self, structure: str) -> str:
        return self.structures[structure].get("alias", structure)

    def flags(self, structure: str) -> list[str]:
        members = filter(is_for_vulkan, self.structures[self.unaliased(structure)].iterfind("member"))
        return [each.findtext("name", "") for each in members if each.findtext("type") == "VkBool32"]

    def type_of(self, structure: str) -> int:
        head = self.structures[f"{BASIC}2" if structure == BASIC else self.unaliased(structure)].find(
            "member"
        )
        assert head is not None
        return self.numbers[head.attrib["values"]]

    def core_of(self, extension: str) -> int:
        return minor_of(self.extensions[extension].get("promotedto", "")) or 0

    def structure_with(self, flag: str, extension: str) -> str:
        brought = (each.attrib["name"] for each in self.extensions[extension].iterfind("require/type"))
        return next(name for name in brought if self.has_flag(name, flag))

    def flag(self, structure: str, name: str, extension: str = "") -> Feature:
        """A flag is asked for in the structure of its extension, which every version takes."""
        if extension:
            structure = self.structure_with(name, extension)
        core = self.versions.get(self.unaliased(structure), 0)
        of_1_2 = self.flags(ALL_OF_1_2)
        return Feature(
            name,
            extension if core != 1 else "",
            core if core != 1 else 0,
            self.type_of(structure),
            self.flags(structure).index(name),
            of_1_2.index(name) + 1 if core == 2 and name in of_1_2 else 0,
        )

    def extension(self, name: str) -> Feature:
        return Feature() if self.core_of(name) == 1 else Feature(extension=name, core=self.core_of(name))

    def way(self, enable: ET.Element) -> Feature:
        """One way to get a capability or a SPIR-V extension."""
        given = enable.attrib
        extension = next(
            (each for each in given.get("requires", "").split(",") if each in self.extensions), ""
        )
        if "feature" in given:
            if not extension and given["struct"].endswith(
                "Vulkan11Features"
            ):  # takes 1.2; its parts take 1.1
                return self.flag(self.home_of(given["feature"]), given["feature"])
            return self.flag(given["struct"], given["feature"], extension)
        if given.get("member") == "subgroupSupportedOperations":
            return Feature(given["value"], extension, subgroup_operation=self.number(given["value"]))
        if "version" in given:
            minor = minor_of(given["version"]) or 0
            return Feature(core=minor if minor > 1 else 0)
        return self.extension(
            extension or given["extension"]
        )  # limits.c checks the properties of float controls

    def home_of(self, flag: str) -> str:
        return next(name for name, core in self.versions.items() if core == 1 and self.has_flag(name, flag))

    def has_flag(self, structure: str, flag: str) -> bool:
        return structure in self.structures and "Features" in structure and flag in self.flags(structure)

    def named(self, name: str) -> Feature:
        """A name of feature_rules.py."""
        home, _, flag = name.rpartition(".")
        if not home:
            return self.extension(name) if name in self.extensions else self.flag(BASIC, name)
        return self.flag("", flag, home) if home in self.extensions else self.flag(home, flag)

    def dependencies(self, expression: str, minor: int) -> set[str] | None:
        """The fewest device extensions that satisfy an expression in that version; None when none can."""
        depth = 0
        for at in reversed(range(len(expression))):  # `+` and `,` bind alike, from the left
            depth += {")": 1, "(": -1}.get(expression[at], 0)
            if depth == 0 and expression[at] in "+,":
                sides = [self.dependencies(side, minor) for side in (expression[:at], expression[at + 1 :])]
                possible = [side for side in sides if side is not None]
                if expression[at] == ",":
                    return min(possible, key=len) if possible else None
                return possible[0] | possible[1] if len(possible) == 2 else None
        if expression.startswith("("):
            return self.dependencies(expression[1:-1], minor)
        if (version := minor_of(expression)) is not None:
            return set() if version <= minor else None
        if not expression or 0 < self.core_of(expression) <= minor:
            return set()
        further = self.dependencies(self.extensions[expression].get("depends", ""), minor)
        if further is None or self.extensions[expression].get("type") != "device":
            return None
        return further | {expression}


def structure_type(extension_number: int, offset: int) -> int:
    return 1_000_000_000 + 1000 * (extension_number - 1) + offset


def distinct_ways(features: Iterable[Feature]) -> list[Feature]:
    """Leaves out what repeats an earlier way, and a bare version that an extension's row covers."""
    ways = [each for each in dict.fromkeys(features) if each.extension not in rules.NEVER_ENABLED]
    if Feature() in ways:  # Vulkan 1.1 has it
        return [each for each in ways if each.type]
    promoted = {each.core for each in ways if each.extension and not each.type}
    return [each for each in ways if each != Feature(core=each.core) or each.core not in promoted]


@dataclass(frozen=True)
class Row:
    need: str
    feature: Feature
    choice: str = ""

    def __str__(self) -> str:
        feature = self.feature
        fields = [
            self.need,
            self.choice,
            feature.name and f'.name = "{feature.name}"',
            feature.extension and f'.extension = "{feature.extension}"',
            feature.core and f".core = VULKAN_1({feature.core})",
            feature.type and f"FLAG({feature.type}, {feature.flag})",
            feature.flag_in_1_2 and f"IN_1_2({feature.flag_in_1_2 - 1})",
            feature.subgroup_operation and f".subgroup_operation = {feature.subgroup_operation:#x}",
        ]
        return "{" + ", ".join(field for field in fields if isinstance(field, str) and field) + "},"


def spell_need(name: str, numbers: dict[str, int]) -> str:
    if name.startswith("NEED_"):
        return name
    return f'SPV("{name}")' if name.startswith("SPV_") else f"CAP({numbers[name]}, {name})"


def registry_rows(registry: Registry, numbers: dict[str, int]) -> Iterator[Row]:
    for need in (
        *registry.root.iterfind("spirvcapabilities/*"),
        *registry.root.iterfind("spirvextensions/*"),
    ):
        name = need.attrib["name"]
        if name not in rules.BEYOND_REACH and (name in numbers or name.startswith("SPV_")):
            choice = ".choice = FEATURE_OPTIONAL" if name in rules.TOLERATED else ""
            for feature in distinct_ways(map(registry.way, need)) or [Feature()]:
                yield Row(spell_need(name, numbers), feature, choice)


def rule_rows(registry: Registry, numbers: dict[str, int]) -> Iterator[Row]:
    for choice, table in (("REQUIRED", rules.REQUIRED), ("OPTIONAL", rules.OPTIONAL)):
        for need, names in table.items():
            for feature in list(map(registry.named, names)) or [Feature()]:
                yield Row(spell_need(need, numbers), feature, f".choice = FEATURE_{choice}")
    for later in rules.LATER:
        if is_for_vulkan(registry.extensions.get(later.extension, ET.Element("", supported="disabled"))):
            sys.exit(f"vk.xml now has {later.extension}: take it out of LATER in scripts/feature_rules.py")
        extension = Feature(extension=later.extension)
        yield Row(spell_need(later.spirv_extension, numbers), extension)
        for index, (flag, capabilities) in enumerate(later.flags.items()):
            feature = replace(extension, name=flag, type=structure_type(later.number, 0), flag=index)
            yield from (Row(spell_need(name, numbers), feature) for name in capabilities)


def dependency_rows(registry: Registry, extensions: Iterable[str]) -> Iterator[str]:
    later = {each.extension: each.depends for each in rules.LATER}
    for name in sorted(extensions):
        expression = later[name] if name in later else registry.extensions[name].get("depends", "")
        needed = {minor: registry.dependencies(expression, minor) for minor in MINORS}
        if needed[MINORS[-1]] is None:
            sys.exit(
                f"{name} takes more than device extensions: see BEYOND_REACH in scripts/feature_rules.py"
            )
        for other in sorted(set().union(*filter(None, needed.values()))):
            last = max(minor for minor, others in needed.items() if others and other in others)
            yield f'{{"{name}", "{other}"{f", VULKAN_1({last + 1})" if last < MINORS[-1] else ""}}},'


def array(declaration: str, rows: Iterable[object]) -> list[str]:
    return ["", f"{declaration}[] = {{", *(f"    {row}" for row in rows), "};"]


def packed(items: Iterable[str]) -> list[str]:
    lines = [""]
    for item in items:
        if len(lines[-1]) + len(item) > 105:
            lines.append("")
        lines[-1] += f"{item} "
    return [line.rstrip() for line in lines]


def tables(prefix: Path) -> dict[str, list[str]]:
    registry = Registry(prefix / "share/vulkan/registry/vk.xml")
    grammar = json.loads((prefix / "include/spirv/unified1/spirv.core.grammar.json").read_text("utf-8"))
    capabilities: list[dict[str, Any]] = next(
        kind["enumerants"] for kind in grammar["operand_kinds"] if kind["kind"] == "Capability"
    )
    numbers = {
        name: each["value"] for each in capabilities for name in (*each.get("aliases", ()), each["enumerant"])
    }
    names = {each["value"]: each["enumerant"] for each in capabilities}
    for name, number in rules.LATER_CAPABILITIES.items():
        numbers[name], names[number] = number, name

    rows = [*registry_rows(registry, numbers), *rule_rows(registry, numbers)]
    known = {int(need[1]) for row in rows if (need := re.match(r"CAP\((\d+)", row.need))}
    implied = [
        f"{{{each['value']}, {numbers[other]}}},"
        for each in capabilities
        for other in each.get("capabilities", ())
        if each["value"] in known and numbers[other] in known and other not in ("Shader", "Matrix")
    ]
    extensions = {row.feature.extension for row in rows} - {""}
    opcodes = (f'{{{each["opcode"]}, "{each["opname"]}"}},' for each in grammar["instructions"])
    return {
        "src/gpu/feature_table.inc": [
            *array("const Feature feature_table", rows),
            *array("const ExtensionDependency extension_dependencies", dependency_rows(registry, extensions)),
            *array("const ImpliedCapability implied_capabilities", packed(implied)),
        ],
        "src/spirv/names.inc": [
            *array(
                "static const Name capabilities", packed(f'{{{n}, "{names[n]}"}},' for n in sorted(names))
            ),
            *array("static const Name opcodes", packed(opcodes)),
        ],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a table is stale")
    arguments = parser.parse_args()
    stale = False
    for name, lines in tables(arguments.prefix).items():
        path = Path(__file__).resolve().parents[1] / name
        text = "\n".join(["// Made by scripts/tables from Khronos's registries. Do not edit.", *lines, ""])
        if not arguments.check:
            path.write_text(text, "utf-8")
        elif not path.exists() or path.read_text("utf-8") != text:
            print(f"{name} is stale: run scripts/tables", file=sys.stderr)
            stale = True
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
