"""Formula templates as MathML trees."""

import re
import unicodedata
from xml.etree import ElementTree

import pytest

from core.text.formatting import format_message, use_notation
from tests.support import FORMULAS
from ui.scene.expression import create_variable
from ui.scene.mathml import format_math, render_mathml

COST = "J = [1/2m] Σ (h(x⁽ⁱ⁾) − y⁽ⁱ⁾)²"


def parse_markup(template, **slots):
    formulas = "".join(render_mathml(formula) for line in format_math(template, **slots).lines for formula in line)
    return ElementTree.fromstring(f"<div>{formulas}</div>")


def write_prefix_form(element):
    children = [write_prefix_form(child) for child in element]
    if element.tag in ("div", "math", "mrow"):
        return "".join(children)
    return f"{element.tag}<{';'.join(children)}>" if children else element.text.replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (COST, "J=mfrac<1;2m>munderover<∑;i=1;m>msup<(h(msup<x;(i)>)−msup<y;(i)>);2>"),
        ("θ₁ := θ₁ − α·∂J/∂θ₁", "msub<θ;1>:=msub<θ;1>−α·mfrac<∂J;∂msub<θ;1>>"),
        ("dJ/dθ₁", "mfrac<dJ;dmsub<θ;1>>"),
        ("Σ |h_θ(x) − y|", "∑|msub<h;θ>(x)−y|"),
        ("(XᵀX)⁻¹ x̄", "msup<(msup<X;T>X);−1>mover<x;¯>"),
        ("[x − mean of x/[1/2]]", "mfrac<x−mean of x;mfrac<1;2>>"),
    ],
)
def test_template_has_the_expected_structure(template, expected):
    assert write_prefix_form(parse_markup(template)) == expected


@pytest.mark.parametrize("formula", FORMULAS)
def test_every_lesson_formula_keeps_its_characters_in_order(formula):
    tree = parse_markup(formula)
    for limits in tree.iter("munderover"):
        del limits[1:]
    expected = re.sub(r"[\s\[\]/_]", "", unicodedata.normalize("NFKC", formula)).replace("Σ", "∑")
    assert "".join("".join(tree.itertext()).split()) == expected


@pytest.mark.parametrize(
    ("notation", "expected"), [("theta", ["θ0", ":=", "∑i=1m", "h", "x(i)"]), ("wb", ["b", ":=", "∑i=1m", "f", "x(i)"])]
)
def test_symbol_is_one_element_with_its_id(notation, expected):
    with use_notation(notation):
        symbols = parse_markup("θ₀ := Σ h(x⁽ⁱ⁾)").findall(".//*[@data-symbol]")
        expected_ids = [format_message(symbol) for symbol in ("θ₀", ":=", "Σ", "h", "x⁽ⁱ⁾")]
    assert [symbol.get("data-symbol") for symbol in symbols] == expected_ids
    assert ["".join(symbol.itertext()) for symbol in symbols] == expected


def test_slot_is_never_parsed_or_translated():
    name = '<img src="x"> [a/b]   θ₀ {y}'
    with use_notation("wb"):
        tree = parse_markup("x = {name}", name=name)
    assert [(leaf.tag, leaf.text) for leaf in tree.iter() if leaf.text] == [("mi", "x"), ("mo", "="), ("mn", name)]


def test_slot_can_be_an_expression():
    variable = create_variable("alpha", 0.5)
    [[formula]] = format_math("{alpha:3}", alpha=variable).lines
    [slot] = formula.children[0].children[0].text
    assert slot.value is variable
    assert slot.digits == 3


@pytest.mark.parametrize("template", ["(x", "x)", "[1 2]", "[1/2", "|x"])
def test_unbalanced_template_is_rejected(template):
    with pytest.raises(ValueError, match="The formula"):
        format_math(template)
