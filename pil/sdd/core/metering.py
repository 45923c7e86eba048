"""The sandbox for overridden templates. It stops one that runs away, even if it prints nothing.

Each value that an override uses is charged by its size. That counts work rather than time, so a template
passes or fails alike on every machine.
"""

import re
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import PurePath
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from sdd.core.project import Project

MAX_WORK = 50_000_000  # in characters
PER_VALUE = 50
MAX_BITS = 1024
# Filters and methods whose result can dwarf their arguments, so they are judged before they run.
_GROWING = frozenset(
    """batch center expandtabs format format_map indent join ljust replace rjust round slice to_bytes tojson
    translate urlize wordwrap zfill""".split()
)


class Metered(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**", "%"))

    def __init__(self, trusted: str, **options: Any) -> None:
        """Templates whose file name starts with `trusted` are not charged."""
        super().__init__(**options)
        self.trusted = trusted
        self.spent = 0
        del self.globals["lipsum"]
        self.filters |= {name: _judged(name, self.filters[name]) for name in _GROWING & self.filters.keys()}
        self.filters["charged"] = self._charged

    def get_template(self, name: Any, parent: str | None = None, globals: Any = None) -> jinja2.Template:
        if parent is None:  # a new rendering, not an include
            self.spent = 0
        return super().get_template(name, parent, globals)

    def compile(self, source: Any, name: Any = None, filename: Any = None, *args: Any, **options: Any) -> Any:
        if filename and not filename.startswith(self.trusted):
            source = _Charging().visit(self.parse(source, name, filename)).set_environment(self)
        return super().compile(source, name, filename, *args, **options)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            _refuse_over(MAX_BITS, (left.bit_length() - 1) * right)
        elif operator == "%" and isinstance(left, str):
            _judge("format", [left, *(right if isinstance(right, tuple) else [right])])
        elif operator == "*" and any(isinstance(side, str | bytes | list | tuple) for side in (left, right)):
            _judge("*", [left, right])
        return super().call_binop(context, operator, left, right)

    def call(self, context: Context, function: Any, /, *args: Any, **options: Any) -> Any:
        if not isinstance(function, jinja2.Undefined):
            method = getattr(function, "__wrapped__", function)  # the sandbox wraps str.format
            if getattr(method, "__name__", "") in _GROWING and hasattr(method, "__self__"):
                _judge(method.__name__, [method.__self__, *args, *options.values()])
        return super().call(context, function, *args, **options)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """No variable may lead a template to the disk."""
        return not isinstance(value, PurePath | Project) and super().is_safe_attribute(obj, attr, value)

    @jinja2.pass_context  # or Jinja would run it once, while compiling
    def _charged(self, _: Context, value: Any) -> Any:
        waiting = [value]
        while waiting:
            each = waiting.pop()
            self.spent += PER_VALUE
            if isinstance(each, str | bytes):
                self.spent += len(each)
            elif isinstance(each, int):
                _refuse_over(MAX_BITS, each.bit_length())
            elif isinstance(each, range):
                self.spent += PER_VALUE * len(each)
            elif isinstance(each, list | tuple | dict):
                waiting += each.items() if isinstance(each, dict) else each
            _refuse_over(MAX_WORK, self.spent)
        return value


class _Charging(NodeTransformer):
    def generic_visit(self, node: nodes.Node, *args: Any, **options: Any) -> nodes.Node:
        super().generic_visit(node)
        if isinstance(node, nodes.CallBlock):  # Jinja needs the call itself here
            node.call = _bare(node.call)
        elif isinstance(node, nodes.Getattr | nodes.Getitem):  # taking a part does not use the whole
            node.node = _bare(node.node)
        elif isinstance(node, nodes.For):  # an item may come from a string or a generator
            node.body.insert(0, nodes.ExprStmt(_charge(nodes.Const(0))).set_lineno(node.lineno))
        is_value = isinstance(node, nodes.Expr) and not isinstance(node, nodes.Slice | nodes.NSRef)
        return _charge(node) if is_value and getattr(node, "ctx", "load") == "load" else node


def _charge(node: nodes.Node) -> nodes.Filter:
    return nodes.Filter(node, "charged", [], [], None, None, lineno=node.lineno)


def _bare(charged: Any) -> Any:
    return charged.node


def _judged(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def judged(*args: Any, **options: Any) -> Any:
        given = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
        _judge(name, [*given, *options.values()])
        return function(*given, **options)

    return judged


def _judge(name: str, values: list[Any]) -> None:
    """The result is about as large, at most, as the product of the two largest arguments."""
    sizes = [len(value) for value in values if isinstance(value, str | bytes | list | tuple | range)]
    numbers = [abs(value) for value in values if isinstance(value, int)]
    if name.startswith("format") and isinstance(values[0], str):
        widths = [int(digits) for digits in re.findall(r"[%:.][-+#<>^= ]?(\d{1,20})", values[0])]
        numbers = widths + (numbers if re.search(r"%[-.]?\*|[:.<>^]\{", values[0]) else [])
    *_, second, first = sorted([1, 1, *sizes, *numbers])
    _refuse_over(MAX_WORK, first * second)


def _refuse_over(limit: int, amount: int) -> None:
    if amount > limit:
        raise OverflowError(
            f"it makes a number of more than {MAX_BITS:,} bits"
            if limit == MAX_BITS
            else f"it loops too long or builds too much text (over {MAX_WORK:,} characters of work)"
        )
