"""Tools and the files in grammars/, written out as one Lark source."""

import gc
import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from appliance.grammar.grammar import Grammar
from appliance.grammar.nodes import GrammarError
from appliance.tools import Parameter, Scalar, Tool, ToolError

# Any order takes a rule for each subset of the parameters, and Lark's time to load grows with the rules.
MAX_ANY_ORDER = 5
MAX_ANY_ORDER_LINES = 600
MAX_SET_PARAMETERS = 128  # in all the tools of one chat grammar, which a request may bring
MAX_SET_ENUM_VALUES = 1024
CACHED_TOOL_SETS = 4

_PACKAGE = Path(__file__).parent.parent
_FOLDER = _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent / "grammars"  # a checkout

Parameters = tuple[Parameter, ...]


def chat_grammar(tools: Iterable[Tool]) -> Grammar:
    """One call, as the chat templates write it. Raises ToolError for a repeated name, GrammarError for too large a set.

    A model that has passed an argument over must be able to come back to it, so arguments may stand in any order.
    Past MAX_ANY_ORDER parameters that holds for the required ones, and the optional ones keep their declared order.
    In a tool set that would take over MAX_ANY_ORDER_LINES lines of rules, all do.
    """
    return _chat_grammar(tuple(tools))


@lru_cache(CACHED_TOOL_SETS)
def _chat_grammar(tools: tuple[Tool, ...]) -> Grammar:
    parameters = [parameter for tool in tools for parameter in tool.parameters]
    for count, limit, unit in (
        (len(parameters), MAX_SET_PARAMETERS, "parameters"),
        (sum(len(parameter.enum) for parameter in parameters), MAX_SET_ENUM_VALUES, "enum values"),
    ):
        if count > limit:
            raise GrammarError(f"the tools have {count} {unit} in all; the limit is {limit}")
    # A grammar is full of cycles. Left to itself, Python lets dozens of dropped ones pile up before it frees them.
    gc.collect()
    rules = _Writer(comma=", ", colon=": ", any_order=True).write(tools)
    if rules.count("\n") > MAX_ANY_ORDER_LINES:
        rules = _Writer(comma=", ", colon=": ", any_order=False).write(tools)
    return Grammar("\n".join([_read("chat.lark"), rules, _read("json.lark")]))


def compact_grammar(tools: Iterable[Tool], terminals: str | Path | None = "home.lark", max_calls: int = 6) -> Grammar:
    """A list of 1 to `max_calls` calls with no whitespace, and arguments in their declared order.

    `terminals` is the file, in grammars/ unless the path is absolute, that defines each `Parameter.terminal`.
    """
    if max_calls < 1:
        raise GrammarError(f"max_calls must be at least 1, not {max_calls}")
    calls = "calls: call" + (f' ("," call)~0..{max_calls - 1}' if max_calls > 1 else "")
    rules = _Writer(comma=",", colon=":", any_order=False).write(tuple(tools))
    own = _read(terminals) if terminals else ""
    return Grammar("\n".join([_read("compact.lark"), calls, rules, _read("json.lark"), own]))


def _read(name: str | Path) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8-sig")


def _json(value: Scalar) -> str:
    return json.dumps(value, ensure_ascii=False)


def _literal(text: str) -> str:
    """Lark's literal for some JSON text, which holds no control characters. Users' words reach Lark only this way."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


_QUOTE = _literal('"')


class _Writer:
    """Writes the rule `tool` and all that it needs. Equal definitions are shared, also between tools."""

    def __init__(self, *, comma: str, colon: str, any_order: bool) -> None:
        self._comma, self._colon, self._any_order = comma, colon, any_order
        self._names: dict[str, str] = {}
        self._lists: dict[tuple[Parameters, Parameters], str] = {}

    def write(self, tools: tuple[Tool, ...]) -> str:
        if not tools:
            raise GrammarError("a grammar needs at least one tool")
        name, count = Counter(tool.name for tool in tools).most_common(1)[0]
        if count > 1:
            raise ToolError(name, "is defined more than once")
        choices = "\n    | ".join(self._tool(tool) for tool in tools)
        return "\n".join([f"tool: {choices}", *(f"{name}: {body}" for body, name in self._names.items()), ""])

    def _define(self, kind: str, body: str) -> str:
        return self._names.setdefault(body, f"{kind}_{len(self._names)}")

    def _tool(self, tool: Tool) -> str:
        opening = _literal(f'{_json(tool.name)}{self._comma}"arguments"{self._colon}{{')
        if not tool.parameters:
            return f'{opening} "}}"'
        few = len(tool.parameters) <= MAX_ANY_ORDER
        free = tuple(parameter for parameter in tool.parameters if self._any_order and (few or parameter.required))
        ordered = tuple(parameter for parameter in tool.parameters if parameter not in free)
        optional = "" if any(parameter.required for parameter in tool.parameters) else "?"
        return f'{opening} {self._arguments(free, ordered)}{optional} "}}"'

    def _arguments(self, free: Parameters, ordered: Parameters) -> str:
        """One or more of the parameters that are left: the free ones anywhere, the others in their order."""
        if (free, ordered) not in self._lists:
            choices = [
                self._argument(parameter) + self._more(free[:place] + free[place + 1 :], ordered)
                for place, parameter in enumerate(free)
            ]
            if ordered:
                choices.append(self._next_in_order(free, ordered))
            body = " | ".join(choices)
            self._lists[free, ordered] = self._define("arguments", body) if " " in body else body
        return self._lists[free, ordered]

    def _next_in_order(self, free: Parameters, ordered: Parameters) -> str:
        body = self._argument(ordered[0]) + self._more(free, ordered[1:])
        if ordered[1:] and not ordered[0].required:
            body += " | " + self._next_in_order(free, ordered[1:])
        return self._define("arguments", body) if " " in body else body

    def _more(self, free: Parameters, ordered: Parameters) -> str:
        if not free and not ordered:
            return ""
        more = f"{_literal(self._comma)} {self._arguments(free, ordered)}"
        return f" {more}" if any(parameter.required for parameter in free + ordered) else f" ({more})?"

    def _argument(self, parameter: Parameter) -> str:
        value = self._array(parameter) if parameter.type == "array" else self._scalar(parameter)
        return self._define("argument", f"{_literal(_json(parameter.name) + self._colon)} {value}")

    def _array(self, parameter: Parameter) -> str:
        if parameter.max_items == 0:
            return '"[]"'
        items = item = self._scalar(parameter)
        if parameter.max_items > 1:
            items += f" ({_literal(self._comma)} {item})~{max(parameter.min_items - 1, 0)}..{parameter.max_items - 1}"
        return self._define("ARRAY", f'"[" {items} "]"' if parameter.min_items else f'"[" ({items})? "]"')

    def _scalar(self, parameter: Parameter) -> str:
        if parameter.enum:
            return self._define("ENUM", " | ".join(_literal(_json(value)) for value in parameter.enum))
        if parameter.scalar_type != "string":
            return f"JSON_{parameter.scalar_type.upper()}"
        if parameter.terminal:
            # Lark joins regular expressions as they are; the repeat of one keeps a bare `a|b` between the quotes.
            return self._define("STRING", f"{_QUOTE} {parameter.terminal}~1..1 {_QUOTE}")
        if parameter.format == "date":
            return "JSON_DATE"
        content = f"JSON_CHARACTER~{parameter.min_length}..{parameter.max_length} " if parameter.max_length else ""
        return self._define("STRING", f"{_QUOTE} {content}{_QUOTE}")
