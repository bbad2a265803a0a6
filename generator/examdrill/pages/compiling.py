"""Compiles layouts to quicker Python than Jinja does, with the same meaning.

Jinja calls a function for every attribute that a layout reads, and makes a new `Markup` of every
value that it prints. A class's pages have a few hundred thousand of each.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro

from examdrill.model.wording import Wording
from examdrill.pages import filters

_CHANGED = [
    Path(path).stat().st_mtime_ns
    for path in (__file__, filters.__file__, Path(__file__).with_name("layouts.py"))
]


class Shortcuts(CodeGenerator):
    """Each usual case is tried in line, and any other is left to Jinja's own code."""

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.write("(found if (found := getattr(owner := ")
        self.visit(node.node, frame)
        self.write(f", {node.attr!r}, missing)) is not missing")
        self.write(f" else environment.getattr(owner, {node.attr!r}))")

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        self.write("(value if type(value := ")

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        self.write(") is Markup else str(value) if type(value) in (int, float) else ")
        super()._output_child_pre(node, frame, finalize)
        self.write("value")
        super()._output_child_post(node, frame, finalize)
        self.write(")")


class DirectCalls(Context):
    """Jinja asks whatever it calls whether it wants the context. These two kinds are known."""

    def call(
        self,
        callee: Any,
        /,
        *args: Any,
        _loop_vars: Any = None,
        _block_vars: Any = None,
        **named: Any,
    ) -> Any:
        if type(callee) is Macro:
            return callee(self.eval_ctx, *args, **named)
        if isinstance(getattr(callee, "__self__", None), Wording):
            return callee(*args, **named)
        return super().call(callee, *args, _loop_vars=_loop_vars, _block_vars=_block_vars, **named)


class Compiled(jinja2.FileSystemBytecodeCache):
    """The built-in layouts, kept compiled beside their source, as Python keeps its modules."""

    def get_source_checksum(self, source: str) -> str:
        # The settings and the filters are compiled in too.
        return super().get_source_checksum(f"{jinja2.__version__} {_CHANGED} {source}")

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)
