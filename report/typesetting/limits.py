"""How much a template may do. Counted rather than timed, so that every machine agrees."""

from collections.abc import Iterable, Sized
from typing import Any

from jinja2 import StrictUndefined, nodes, pass_context
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment

MAX_STEPS = 200_000
MAX_CHARACTERS = 10_000_000
MAX_FORMULAS = 2_500
MAX_FORMULA_LENGTH = 50_000
MAX_FIGURES = 60
_MAX_BITS = 10_000
_CHARACTERS_A_STEP = 1_000  # of a value that is made, but perhaps never written


def check_limit(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise ValueError(f"this goes past the limit of {limit:,} {what}. Does a loop run too long?")


class _CountingGenerator(CodeGenerator):
    """Compiles the counting into the template, since the sandbox sees neither loops nor text."""

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        turns = nodes.EnvironmentAttribute("turns")
        node.iter = nodes.Call(turns, [node.iter], [], None, None, lineno=node.lineno)
        super().visit_For(node, frame)

    def visit_Include(self, node: nodes.Include, frame: Frame) -> None:
        self.writeline("environment.step(1)", node)
        super().visit_Include(node, frame)

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        typed = sum(len(part.data) for part in node.nodes if isinstance(part, nodes.TemplateData))
        if typed:
            self.writeline(f"environment.write({typed})", node)
        super().visit_Output(node, frame)

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        self.write("environment.made(")
        super().visit_Concat(node, frame)
        self.write(")")

    def visit_Filter(self, node: nodes.Filter, frame: Frame) -> None:
        self.write("environment.made(")
        super().visit_Filter(node, frame)
        self.write(")")


class LimitedEnvironment(ImmutableSandboxedEnvironment):
    code_generator_class = _CountingGenerator
    intercepted_binops = frozenset({"+", "*", "**"})

    def __init__(self, **options: Any) -> None:
        # Taking the context stops Jinja2 from baking one document's values into compiled code.
        @pass_context
        def finalize(context: Context, value: Any) -> Any:
            return self.written(value)

        super().__init__(
            undefined=StrictUndefined,
            finalize=finalize,
            trim_blocks=True,
            lstrip_blocks=True,
            optimized=False,
            **options,
        )
        self.start_counting()

    def start_counting(self) -> None:
        self.steps = self.characters = 0

    def step(self, count: int) -> None:
        self.steps += count
        check_limit(self.steps, MAX_STEPS, "loop turns and calls")

    def write(self, count: int) -> None:
        self.characters += count
        check_limit(self.characters, MAX_CHARACTERS, "characters")

    def written(self, value: Any) -> Any:
        """What stands in the text for `{{ value }}`."""
        self.write(len(text := str(value)))
        return text

    def turns(self, items: Iterable[Any]) -> Iterable[Any]:
        """A loop pays in advance, so that a long one is refused before it runs."""
        sized = items if isinstance(items, Sized) else list(items)
        self.step(len(sized))
        return sized

    def made(self, value: Any) -> Any:
        if isinstance(value, str | list | tuple):
            check_limit(len(value), MAX_CHARACTERS, "characters")
            self.step(len(value) // _CHARACTERS_A_STEP)
        elif isinstance(value, int):
            check_limit(value.bit_length(), _MAX_BITS, "bits in a number")
        return value

    def call(self, context: Context, function: Any, /, *arguments: Any, **named: Any) -> Any:
        self.step(1)
        if isinstance(function, LoopContext):  # a recursive loop
            arguments = tuple(map(self.turns, arguments))
        return self.made(super().call(context, function, *arguments, **named))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """What could fill the memory in one go is measured before it is made."""
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            check_limit((left.bit_length() - 1) * right, _MAX_BITS, "bits in a number")
        if operator == "*":
            for items, times in (left, right), (right, left):
                if isinstance(items, str | list | tuple) and isinstance(times, int):
                    check_limit(len(items) * times, MAX_CHARACTERS, "characters")
        return self.made(super().call_binop(context, operator, left, right))
