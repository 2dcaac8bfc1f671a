"""A recursive descent parser for formulas: sums of products of powers."""

import math

from ..text.formatting import format_message
from .expression_graph import FUNCTIONS, ExpressionGraph, Node
from .tokens import CONSTANTS, PARAMETERS, FormulaError, Token, create_syntax_error, tokenise_formula

MAX_CHARACTER_COUNT = 300
MAX_OPERATION_COUNT = 60
MAX_DEPTH = 20

_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|"}


class Parser:
    """Parses `text` into `graph`. `root` is the formula's node, and `names` are the parameter names that it uses."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTER_COUNT:
            message = "A formula can have at most {limit} characters. Shorten it."
            raise FormulaError(format_message(message, limit=MAX_CHARACTER_COUNT), MAX_CHARACTER_COUNT)
        self.graph = ExpressionGraph()
        self.names: tuple[str, str] | None = None
        self._tokens = list(tokenise_formula(text))[::-1]
        self._expected_brackets: list[str] = []
        self._depth = 0
        if len(self._tokens) == 1:
            raise create_syntax_error("The formula is empty. Type one, such as x^2 + 3y^2.", 0)
        self.root = self._parse_sum()
        if self._lookahead.kind != "end":
            message = "“{typed}” at character {at} has no opening bracket. Add one, or remove it."
            raise _create_error(self._lookahead, message)

    @property
    def _lookahead(self) -> Token:
        return self._tokens[-1]

    def _accept_symbol(self, *symbols: str) -> Token | None:
        return self._tokens.pop() if self._lookahead.kind == "symbol" and self._lookahead.value in symbols else None

    def _parse_sum(self) -> Node:
        total = self._parse_product()
        while symbol := self._accept_symbol("+", "-"):
            total = self._add_operation(symbol, symbol.value, total, self._parse_product())
        return total

    def _parse_product(self) -> Node:
        product, is_ambiguous = self._parse_unary(), False
        while True:
            if symbol := self._accept_symbol("*", "/"):
                product = self._add_operation(symbol, symbol.value, product, self._parse_unary())
                # 1/2 x is half of x, but x/2y is ambiguous.
                is_ambiguous = symbol.value == "/" and product not in self.graph.constants
            elif not self._is_factor_next():
                return product
            elif self._lookahead.kind == "number":
                message = "“{typed}” at character {at} needs a sign before it, such as + or * or ^."
                raise _create_error(self._lookahead, message)
            elif is_ambiguous:
                message = "It is not clear whether character {at} is part of the divisor. Add brackets."
                raise _create_error(self._lookahead, message)
            else:
                product = self._add_operation(self._lookahead, "*", product, self._parse_power())

    def _is_factor_next(self) -> bool:
        if self._lookahead.kind != "symbol":
            return self._lookahead.kind != "end"
        symbol = self._lookahead.value
        return symbol in (*_CLOSING_BRACKETS, "√") and [symbol] != self._expected_brackets[-1:]

    def _parse_unary(self) -> Node:
        first, is_negative = self._lookahead, False
        while symbol := self._accept_symbol("+", "-"):
            is_negative ^= symbol.value == "-"
        node = self._parse_power()
        return self._add_operation(first, "negate", node) if is_negative else node

    def _parse_power(self) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            message = "Brackets and powers are nested too deeply at character {at}. Simplify the formula."
            raise _create_error(self._lookahead, message)
        if radical := self._accept_symbol("√"):
            node = self._add_operation(radical, "sqrt", self._parse_power())
        else:
            node = self._parse_atom()
            if symbol := self._accept_symbol("^"):
                node = self._add_operation(symbol, "^", node, self._parse_unary())
        self._depth -= 1
        return node

    def _parse_atom(self) -> Node:
        if opener := self._accept_symbol(*_CLOSING_BRACKETS):
            return self._parse_brackets(opener)
        token = self._tokens.pop()
        if token.kind == "end":
            raise _create_error(token, "The formula stops too early, at character {at}. Add a number or a name there.")
        if token.kind == "symbol":
            raise _create_error(token, "A number or a name is missing before “{typed}” at character {at}.")
        if token.kind == "number":
            return self._require_finite(token, self.graph.add_constant(float(token.value)))
        if token.value in CONSTANTS:
            return self.graph.add_constant(getattr(math, token.value))
        if token.value not in FUNCTIONS:
            return self._resolve_parameter(token)
        if opener := self._accept_symbol(*_CLOSING_BRACKETS):
            return self._add_operation(token, token.value, self._parse_brackets(opener))
        raise _create_error(token, "“{typed}” at character {at} needs brackets right after it, as in {typed}(x).")

    def _parse_brackets(self, opener: Token) -> Node:
        self._expected_brackets.append(_CLOSING_BRACKETS[opener.value])
        inside = self._parse_sum()
        if not self._accept_symbol(self._expected_brackets.pop()):
            raise _create_error(opener, "“{typed}” at character {at} is never closed. Add its closing bracket.")
        return self._add_operation(opener, "abs", inside) if opener.value == "|" else inside

    def _resolve_parameter(self, token: Token) -> Node:
        self.names = self.names or next(pair for pair in PARAMETERS if token.value in pair)
        if token.value not in self.names:
            message = "“{typed}” at character {at} is from another pair of names. Keep to one pair, such as x and y."
            raise _create_error(token, message)
        return self.names.index(token.value)

    def _add_operation(self, token: Token, name: str, *operands: Node) -> Node:
        node = self.graph.add_operation(name, *operands)
        if len(self.graph.operations) > MAX_OPERATION_COUNT:
            message = "A formula can have at most {limit} operations. Shorten it."
            raise FormulaError(format_message(message, limit=MAX_OPERATION_COUNT), token.position)
        return self._require_finite(token, node)

    def _require_finite(self, token: Token, node: Node) -> Node:
        if not math.isfinite(self.graph.constants.get(node, 0.0)):
            raise _create_error(token, "“{typed}” at character {at} does not give a finite number. Change that part.")
        return node


def _create_error(token: Token, template: str) -> FormulaError:
    return create_syntax_error(template, token.position, token.typed)
