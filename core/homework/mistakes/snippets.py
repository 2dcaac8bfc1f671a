"""The code that a diagnosis shows. Each snippet is written once, in a subset of NumPy that translates to Octave."""

import re
import textwrap


def join_lines(*parts: str) -> str:
    return "\n".join(parts)


def indent_block(header: str, *body: str) -> str:
    return join_lines(header, textwrap.indent(join_lines(*body), "    "))


def format_derivatives(first: str = "np.sum(errors) / m", second: str = "np.sum(errors * x) / m") -> str:
    return f"grad0 = {first}\ngrad1 = {second}"


def format_update(first: str = "theta0 - alpha * grad0", second: str = "theta1 - alpha * grad1") -> str:
    return f"theta0 = {first}\ntheta1 = {second}"


COUNT = "m = len(x)"
STEP_LOOP = "for step in range(steps):"
EXAMPLE_LOOP = "for i in range(m):"
ERRORS = "errors = theta0 + theta1 * x - y"
DERIVATIVES = format_derivatives()
DERIVATIVE0, DERIVATIVE1 = DERIVATIVES.splitlines()
UPDATE = format_update()
UPDATE0, UPDATE1 = UPDATE.splitlines()
STEP = join_lines(ERRORS, DERIVATIVES, UPDATE)
LOOP = indent_block(STEP_LOOP, STEP)
COST = "J = np.sum(errors ** 2) / (2 * m)"
LOOP_THEN_COST = join_lines(LOOP, ERRORS, COST)
SUMS = join_lines(ERRORS, DERIVATIVES)
TABLE = "table = (theta0 + theta1 * x.reshape(-1, 1)) - y  # m × m"
PRINT = "print(theta0, theta1, J)"
PROGRAM = join_lines(COUNT, LOOP, ERRORS, COST, PRINT)
"""A correct program. The right lines of every mistake are a part of it."""

# The same sums, written as a loop over the examples.
RESET = format_derivatives("0", "0")
ONE_ERROR = "e = theta0 + theta1 * x[i] - y[i]"
ACCUMULATE = format_derivatives("grad0 + e / m", "grad1 + e * x[i] / m")

_OCTAVE_REWRITES = (
    (r"for (\w+) in range\((\w+), (.+)\):", r"for \1 = (\2 + 1):(\3)"),
    (r"\(1 \+ 1\):", "2:"),
    (r"for (\w+) in range\((\w+)\):", r"for \1 = 1:\2"),
    (r"for (\w+) in range\((.+)\):", r"for \1 = 1:(\2)"),
    (r":\((\w+)\)$", r":\1"),
    (r"^(\s*if .+):$", r"\1"),
    (r"(\w+)\[step % m\]", r"\1(mod(step - 1, m) + 1)"),
    (r"(\w+)\[0\]", r"\1(1)"),
    (r"(\w+)\[-1\]", r"\1(end)"),
    (r"(\w+)\[1:\]", r"\1(2:end)"),
    (r"(\w+)\[i\]", r"\1(i)"),
    (r"(\w+)\.reshape\(-1, 1\)", r"\1'"),
    (r"np\.(sum|mean)\((.*table.*)\)", r"\1(\1(\2))"),
    (r"np\.std\((\w+)\)", r"std(\1, 1)"),
    (r"np\.std\((\w+), ddof=1\)", r"std(\1)"),
    (r"np\.var\((\w+)\)", r"var(\1, 1)"),
    (r"np\.round\((.+), (\d)\)", r"round((\1) * 1e\2) / 1e\2"),
    (r"(\w+) // (\w+)", r"floor(\1 / \2)"),
    (r"^(\s*)(\w+), (\w+) = np\.polyfit\((.+)\)", r"\1fit = polyfit(\4); \2 = fit(1); \3 = fit(2)"),
    (r"^(\s*)(\w+), (\w+) = (.+), (.+)", r"\1[\2, \3] = deal(\4, \5)"),
    (r"np\.array\((.+)\)", r"\1"),
    (r"print\((.+)\)", r"fprintf('%.12g ', \1)"),
    (r"np\.float32", "single"),
    (r"\bint\(", "fix("),
    (r"\blen\(", "length("),
    (r"np\.(linalg\.)?", ""),
    (r" \*\* ", " .^ "),
    (r"\b(errors\)?|table|x) \* (?=(x|y|errors)\b)", r"\1 .* "),
)


def translate_to_octave(numpy: str) -> str:
    """Return the equivalent of the snippet `numpy` in Octave or MATLAB."""
    octave_lines: list[str] = []
    open_blocks: list[int] = []
    for line in [*numpy.splitlines(), ""]:
        code, _, comment = line.partition("#")
        code, indent = code.rstrip(), len(line) - len(line.lstrip())
        while open_blocks and open_blocks[-1] >= indent:
            octave_lines.append(" " * open_blocks.pop() + "end")
        if code.endswith(":"):
            open_blocks.append(indent)
        ending = ";" if code and not code.endswith(":") else ""
        for pattern, replacement in _OCTAVE_REWRITES:
            code = re.sub(pattern, replacement, code)
        octave_lines.append(f"{code}{ending}  %{comment}" if comment else code + ending)
    return join_lines(*octave_lines).rstrip()
