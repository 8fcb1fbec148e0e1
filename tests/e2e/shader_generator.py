"""Writes a random shader from a seed, together with a function that computes its output on the CPU.

Every piece of the program is a pair: its GLSL, and a Python function of the variables' values. Integers wrap,
and floats are small multiples of a quarter, so the two must agree exactly.
"""

import operator
import random
from collections.abc import Callable
from dataclasses import dataclass

THREADS = 8
INTEGERS = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"]
FLOATS = ["f16", "f32", "f64"]
TYPES = ["bool", *INTEGERS, *FLOATS]
ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
PROLOGUE = f"""#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = {THREADS}) in;
layout(binding = 0) writeonly buffer Outputs {{ uint outputs[]; }};
shared uint exchanged[{THREADS}];
uint exchange(uint thread, uint h) {{
    exchanged[thread] = h;
    barrier();
    return exchanged[thread ^ 1u];
}}
"""


@dataclass
class Code:
    glsl: str
    run: Callable


class Returned(Exception):
    pass


def glsl_type(kind):
    return "bool" if kind == "bool" else {"u": "uint", "i": "int", "f": "float"}[kind[0]] + f"{kind[1:]}_t"


def wrap(kind, value):
    span = 1 << int(kind[1:])
    return (value + span // 2) % span - span // 2 if kind[0] == "i" else value % span


def literal(kind, value):
    if kind == "bool":
        return Code(str(value).lower(), lambda _: value)
    digits = f"{value % (1 << 64)}ul" if kind in ("u64", "i64") else str(value) + "u" * (kind == "u32")
    return Code(f"{glsl_type(kind)}({digits})", lambda _: value)


def variable(name):
    return Code(name, lambda values: values[name])


def opaque(code):
    """The same value, but no longer a constant expression."""
    return Code(f"opaque({code.glsl})", code.run)


def binary(kind, sign, function, a, b):
    """`kind` is that of the result."""
    fit = bool if kind == "bool" else lambda value: wrap(kind, value)
    return Code(f"({a.glsl} {sign} {b.glsl})", lambda v: fit(function(a.run(v), b.run(v))))


def masked(kind, code, mask):
    return binary(kind, "&", operator.and_, code, literal(kind, mask))


def choose(condition, a, b):
    return Code(f"({condition.glsl} ? {a.glsl} : {b.glsl})", lambda v: (a if condition.run(v) else b).run(v))


def assign(name, code):
    return Code(f"{name} = {code.glsl};", lambda v: v.update({name: code.run(v)}))


class Shader:
    """`keys` maps each constant and member to its type, and `options` to the option that gives its value."""

    def __init__(self, seed, spirv_minor):
        self.converts_constants = spirv_minor >= 4  # before that, no constant may be an OpUConvert
        # From 1.4 a constant may select between vectors by one boolean, which Mesa applies to x alone.
        self.selects_vectors = spirv_minor < 4
        self.random = random.Random(seed)
        self.keys, self.options = {}, {}
        self.globals = []  # statements that compute the derived constants
        self.constant_terms = {kind: [] for kind in TYPES}
        self.run_time_terms = {kind: [] for kind in TYPES}
        self.run_time_terms["u32"] += [variable(name) for name in ("thread", "h", "x")]
        self.helpers = []
        self.locals = 0
        self.source = PROLOGUE + "".join(
            f"{t} opaque({t} v) {{ return v; }}\n" for t in map(glsl_type, TYPES)
        )
        self.declare_constants()
        if self.random.random() < 0.75:
            self.declare_push_block()
        if self.random.random() < 0.75:
            self.declare_uniform_buffers()
        for number in range(self.random.randint(3, 8)):
            self.declare_derived(f"D{number}")
        self.declare_composites()
        self.declare_long_chain()
        for number in range(4):
            self.declare_function(f"helper{number}")
        self.source += """void main() {
    uint thread = gl_LocalInvocationIndex;
    outputs[thread] = helper2(thread, exchange(thread, helper3(thread, 1u)));
}
"""

    def value(self, kind):
        if kind == "bool":
            return self.random.random() < 0.5
        if kind in FLOATS:
            return self.random.randint(-32, 32) / 4
        return wrap(kind, self.random.choice([0, 1, 2, 3, -1, -2, self.random.getrandbits(64)]))

    def outputs(self, keys):
        values = dict(keys)
        for statement in self.globals:
            statement.run(values)
        first = [self.helpers[3](values, thread, 1) for thread in range(THREADS)]
        return [self.helpers[2](values, thread, first[thread ^ 1]) for thread in range(THREADS)]

    def declare_constants(self):
        for spec_id, kind in enumerate(self.random.sample(TYPES, len(TYPES))):
            name = f"C_{kind}"
            default = literal(kind, self.value(kind)).glsl
            self.source += (
                f"layout(constant_id = {3 * spec_id}) const {glsl_type(kind)} {name} = {default};\n"
            )
            self.keys[name], self.options[name] = kind, "spec"
            self.constant_terms[kind].append(variable(name))

    def add_members(self, members, option):
        for name, kind in members.items():
            self.keys[name], self.options[name] = kind, option
            self.run_time_terms[kind].append(variable(name))

    def declare_push_block(self):
        first, last = self.random.choices([kind for kind in TYPES if kind != "bool"], k=2)
        self.source += f"""struct Light {{ int count; uint masks[2]; }};
layout(push_constant) uniform Push {{ {glsl_type(first)} first; uvec3 size; Light lights[2];
                                     {glsl_type(last)} last; }};
Light pick(uint index) {{ return lights[index]; }}
"""
        members = {"first": first, "last": last, **{f"size[{i}]": "u32" for i in range(3)}}
        for i in range(2):
            members |= {f"lights[{i}].count": "i32", **{f"lights[{i}].masks[{k}]": "u32" for k in range(2)}}
        self.add_members(members, "push")
        self.run_time_terms["i32"].append(Code("pick(1u).count", lambda v: v["lights[1].count"]))
        self.run_time_terms["u32"] += [
            Code("size[h % 3u]", lambda v: v[f"size[{v['h'] % 3}]"]),
            Code("(size + size.yzx).z", lambda v: wrap("u32", v["size[2]"] + v["size[0]"])),
            Code("lights[x & 1u].masks[h & 1u]", lambda v: v[f"lights[{v['x'] & 1}].masks[{v['h'] & 1}]"]),
            Code("pick(thread & 1u).masks[1]", lambda v: v[f"lights[{v['thread'] & 1}].masks[1]"]),
        ]

    def declare_uniform_buffers(self):
        """`twin` shares the binding of `u`, and reads its `cells` with another shape and type."""
        kind = self.random.choice([kind for kind in TYPES if kind != "bool"])
        order = self.random.choice(["row_major", "column_major"])
        self.source += f"""struct Material {{ uint mode; uint steps[2]; }};
layout(binding = 1, std140) uniform U {{ uvec2 cells; layout({order}) mat2 turn; Material materials[2];
                                        {glsl_type(kind)} odd; }} u;
layout(binding = 1, std140) uniform Twin {{ int left; int right; }} twin;
layout(set = 1, binding = 0) uniform Other {{ uint mode; }} other;
Material material(uint index) {{ return u.materials[index]; }}
"""
        members = {"u.odd": kind, "u.cells[0]": "u32", "u.cells[1]": "u32", "other.mode": "u32"}
        for i in range(2):
            members |= {f"u.turn[{i}][{k}]": "f32" for k in range(2)}
            members |= {f"u.materials[{i}].{name}": "u32" for name in ("mode", "steps[0]", "steps[1]")}
        self.add_members(members, "uniform")
        self.run_time_terms["i32"].append(Code("twin.right", lambda v: wrap("i32", v["u.cells[1]"])))
        self.run_time_terms["f32"] += [
            Code("u.turn[h & 1u][x & 1u]", lambda v: v[f"u.turn[{v['h'] & 1}][{v['x'] & 1}]"]),
            Code("(u.turn * vec2(1, 2)).y", lambda v: v["u.turn[0][1]"] + 2 * v["u.turn[1][1]"]),
        ]
        self.run_time_terms["u32"] += [
            Code("uint(twin.left)", lambda v: v["u.cells[0]"]),
            Code("u.cells[h & 1u]", lambda v: v[f"u.cells[{v['h'] & 1}]"]),
            Code(
                "u.materials[x & 1u].steps[h & 1u]",
                lambda v: v[f"u.materials[{v['x'] & 1}].steps[{v['h'] & 1}]"],
            ),
            Code("material(thread & 1u).mode", lambda v: v[f"u.materials[{v['thread'] & 1}].mode"]),
        ]

    def declare_global(self, name, kind, code):
        self.source += f"const {glsl_type(kind)} {name} = {code.glsl};\n"
        self.globals.append(assign(name, code))

    def declare_derived(self, name):
        kind = self.random.choice(["bool", "u32", *INTEGERS])
        self.declare_global(name, kind, self.expression(kind, 3, constant=True))
        self.constant_terms[kind].append(variable(name))

    def declare_composites(self):
        a, b, c = (self.expression("u32", 1, constant=True) for _ in range(3))
        flag = self.expression("bool", 1, constant=True)
        choices = [f"{flag.glsl} ? PRODUCT{part} : QUOTIENT{part}" for part in ("", ".x", ".y")]
        self.source += f"""const uvec2 PAIR = uvec2({a.glsl}, {b.glsl});
const uvec2 PRODUCT = PAIR.yx * PAIR, QUOTIENT = PAIR / (PAIR.yx | 1u);
const uvec2 MIXED = {choices[0] if self.selects_vectors else f"uvec2({choices[1]}, {choices[2]})"};
uint TABLE[3] = uint[]({a.glsl}, 7u, {c.glsl});
"""

        def mixed(v, i):
            pair = a.run(v), b.run(v)
            return wrap("u32", pair[0] * pair[1]) if flag.run(v) else pair[i] // (pair[1 - i] | 1)

        self.constant_terms["u32"].append(Code("MIXED.y", lambda v: mixed(v, 1)))
        self.run_time_terms["u32"] += [
            Code("MIXED[h & 1u]", lambda v: mixed(v, v["h"] & 1)),
            Code("TABLE[h % 3u]", lambda v: (a.run(v), 7, c.run(v))[v["h"] % 3]),
        ]

    def declare_long_chain(self):
        link = variable("C_u32")
        for number in range(self.random.randint(1, 24)):
            step = binary("u32", "*", operator.mul, link, literal("u32", 33))
            term = self.expression("u32", 1, constant=True)
            self.declare_global(f"L{number}", "u32", binary("u32", "^", operator.xor, step, term))
            link = variable(f"L{number}")
        self.constant_terms["u32"].append(link)

    def convert(self, kind, code, source):
        if source[1:] != kind[1:] and source != "bool" and not self.converts_constants:
            code = opaque(code)
        return Code(f"{glsl_type(kind)}({code.glsl})", lambda v: wrap(kind, int(code.run(v))))

    def quarters(self, kind, real):
        return self.convert(
            kind, Code(f"int(float({real.glsl}) * 4.0)", lambda v: int(real.run(v) * 4)), "i32"
        )

    def term(self, kind, constant):
        if not constant and self.run_time_terms[kind] and self.random.random() < 0.6:
            return self.random.choice(self.run_time_terms[kind])
        return self.random.choice(self.constant_terms[kind])

    def expression(self, kind, depth, constant=False):
        if depth == 0 or kind in FLOATS:
            return self.term(kind, constant)

        def part(of=kind):
            return self.expression(of, self.random.randrange(depth), constant)

        if self.random.random() < 0.15:
            return choose(part("bool"), part(), part())
        return self.condition(part, constant) if kind == "bool" else self.integer(kind, part, constant)

    def condition(self, part, constant):
        shape = self.random.randrange(4)
        if shape == 0:
            a = part()
            return Code(f"(!{a.glsl})", lambda v: not a.run(v))
        if shape == 1:
            sign, function = self.random.choice(
                [("&&", operator.and_), ("||", operator.or_), ("!=", operator.ne)]
            )
            # With more than a name on the right, glslang may branch in the middle of a constant.
            return binary("bool", sign, function, part(), self.term("bool", constant))
        kind = self.random.choice(INTEGERS if constant else INTEGERS + FLOATS)
        other = self.random.choice([part(kind), literal(kind, self.value(kind))])
        return binary("bool", *self.random.choice(list(COMPARISONS.items())), part(kind), other)

    def integer(self, kind, part, constant):
        shape = self.random.randrange(8)
        a = part()
        if shape == 0:
            sources = [
                each for each in INTEGERS if each[1:] == kind[1:] or self.converts_constants or not constant
            ]
            source = self.random.choice(["bool", *sources])
            return self.convert(kind, part(source), source)
        if shape == 1 and not constant:
            return self.quarters(kind, part(self.random.choice(FLOATS)))
        if shape == 2:
            sign, function = self.random.choice([("-", operator.neg), ("~", operator.invert)])
            return Code(f"({sign}{a.glsl})", lambda v: wrap(kind, function(a.run(v))))
        if shape == 3:
            shift = self.random.choice([("<<", operator.lshift), (">>", operator.rshift)])
            return binary(kind, *shift, a, masked(kind, part(), int(kind[1:]) - 1))
        if shape == 4:  # the divisor is often 0, and a constant divides all the same
            divisor = masked(kind, part(), 3)
            division = self.random.choice([("/", operator.floordiv), ("%", operator.mod)])
            quotient = binary(kind, *division, masked(kind, a, 127), divisor)
            return choose(binary("bool", "!=", operator.ne, divisor, literal(kind, 0)), quotient, a)
        return binary(kind, *self.random.choice(list(ARITHMETIC.items())), a, part())

    def word(self):
        """An expression of any integer type, in 32 bits that depend on all of its own."""
        kind = self.random.choice(["u32", *INTEGERS])
        code = self.expression(kind, self.random.randrange(3), constant=self.random.random() < 0.3)
        if kind in ("u64", "i64") and self.random.random() < 0.5:
            code = binary(kind, ">>", operator.rshift, code, literal(kind, 32))
        return self.convert("u32", code, kind)

    @staticmethod
    def absorb(code):
        return assign("h", Code(f"h * 31u + {code.glsl}", lambda v: wrap("u32", v["h"] * 31 + code.run(v))))

    def block(self, depth):
        statements = [self.statement(depth) for _ in range(self.random.randint(1, 3))]
        return Code(
            "{\n" + "\n".join(each.glsl for each in statements) + "\n}",
            lambda v: [each.run(v) for each in statements],
        )

    def statement(self, depth):
        shape = self.random.randrange(8 if depth else 3)
        if shape == 0:  # a phi's operand, once optimized
            return assign("x", self.expression("u32", self.random.randrange(2), constant=True))
        if shape == 3 and self.helpers:
            number = self.random.randrange(len(self.helpers))
            helper = self.helpers[number]
            return self.absorb(Code(f"helper{number}(thread, x)", lambda v: helper(v, v["thread"], v["x"])))
        if shape in (4, 5):
            return self.branch(depth - 1)
        if shape == 6:
            return self.loop(depth - 1)
        if shape == 7:
            return self.switch(depth - 1)
        return self.absorb(self.word())

    def branch(self, depth):
        def leave(values):
            values["h"] ^= values["x"]
            raise Returned

        condition = self.expression("bool", self.random.randrange(3))
        then = Code("{ return h ^ x; }", leave) if self.random.random() < 0.1 else self.block(depth)
        other = self.block(depth)
        return Code(
            f"if ({condition.glsl}) {then.glsl} else {other.glsl}",
            lambda v: (then if condition.run(v) else other).run(v),
        )

    def loop(self, depth):
        self.locals += 1
        i, count, body = f"i{self.locals}", masked("u32", self.word(), 3), self.block(depth)

        def run(values):
            step = 0
            while step < count.run(values):
                body.run(values)
                step += 1

        return Code(f"for (uint {i} = 0u; {i} < {count.glsl}; {i}++) {body.glsl}", run)

    def switch(self, depth):
        selector, cases = masked("u32", self.word(), 3), [self.block(depth) for _ in range(3)]
        labels = ["case 0u", "case 1u", "default"]
        text = " ".join(f"{label}: {case.glsl} break;" for label, case in zip(labels, cases, strict=True))
        return Code(f"switch ({selector.glsl}) {{ {text} }}", lambda v: cases[min(selector.run(v), 2)].run(v))

    def declare_function(self, name):
        body = self.block(2)
        # Every key also counts directly, so that none can be lost unseen.
        names = list(self.keys)[len(self.helpers) % 2 :: 2] if len(self.helpers) >= 2 else []
        direct = [self.absorb(self.bits(key)) for key in names]

        def call(values, thread, h):
            scope = {**values, "thread": thread, "h": h, "x": thread}
            try:
                for statement in [*direct, body]:
                    statement.run(scope)
            except Returned:
                return scope["h"]
            return wrap("u32", scope["h"] + scope["x"])

        text = "\n".join(statement.glsl for statement in [*direct, body])
        self.source += f"uint {name}(uint thread, uint h) {{\nuint x = thread;\n{text}\nreturn h + x;\n}}\n"
        self.helpers.append(call)

    def bits(self, key):
        if self.keys[key] in FLOATS:
            return self.quarters("u32", variable(key))
        return self.convert("u32", variable(key), self.keys[key])
