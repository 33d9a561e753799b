"""What a setting may hold, read from its type, in the form from which the page builds a control.

A shape has a `kind`, and may have `help` and a `default`. `static/fields.js` has a field for each
kind.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from latchwork.furnish.settings import Weighted
from latchwork.recipe.settings import Settings
from latchwork.tables import Count

Shape = dict[str, Any]


def shape_of_key(path: Sequence[str]) -> Shape:
    """For a key of a recipe, or of one of its tables."""
    shape = _top_shape(path[0])
    for key in path[1:]:
        shape = shape["keys"][key]
    return shape


@cache
def _top_shape(key: str) -> Shape:
    [field] = (field for field in msgspec.structs.fields(Settings) if field.name == key)
    shape = _shape(inspect.type_info(field.type))
    if shape["kind"] == "list":  # Of tables, as `[[area]]` is.
        return shape | {"default": [], "help": shape["item"]["help"]}
    return shape


def _shape(kind: inspect.Type) -> Shape:
    match kind:
        case inspect.Metadata():
            help_text = (kind.extra_json_schema or {}).get("description")
            return (
                _shape(kind.type) | ({"help": help_text} if help_text else {}) | (kind.extra or {})
            )
        case inspect.UnionType():
            forms = [_shape(each) for each in kind.types if not isinstance(each, inspect.NoneType)]
            return {"kind": "either", "forms": forms} if len(forms) > 1 else forms[0]
        case inspect.BoolType():
            return {"kind": "switch"}
        case inspect.IntType() | inspect.FloatType():
            is_whole = isinstance(kind, inspect.IntType)
            return {"kind": "number", "whole": is_whole, "least": kind.ge, "most": kind.le}
        case inspect.StrType():
            return {"kind": "text"}
        case inspect.LiteralType():
            return {"kind": "choice", "choices": list(kind.values)}
        case inspect.EnumType():
            return {"kind": "choice", "choices": [member.value for member in kind.cls]}
        case inspect.TupleType(item_types=[first, _]):
            return {"kind": "pair", "item": _shape(first)}
        case inspect.VarTupleType() | inspect.ListType():
            return {"kind": "list", "item": _shape(kind.item_type)}
        case inspect.DictType(value_type=inspect.AnyType()):
            return _populate_table()
        case inspect.DictType():
            return {"kind": "table", "keys": {}, "named": _shape(kind.value_type)}
        case inspect.StructType():
            keys = {field.encode_name: _key_shape(field) for field in kind.fields}
            return {"kind": "table", "keys": keys, "help": kind.cls.__doc__}
    return {"kind": "toml"}


def _key_shape(field: inspect.Field) -> Shape:
    default = (
        field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    )
    plain = None if field.required else msgspec.json.decode(msgspec.json.encode(default))
    return _shape(field.type) | {"required": field.required, "default": plain}


def _populate_table() -> Shape:
    """Its type is open, since each name of a mob or an item is a key too."""
    shape, per_room = _shape(inspect.type_info(Weighted)), inspect.type_info(tuple[Count, Count])
    count = _shape(inspect.type_info(Count))
    shape["keys"]["per_room"] = {"kind": "either", "forms": [_shape(per_room), count]}
    return shape | {"named": count}
