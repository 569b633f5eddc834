"""`typing.NamedTuple`, but about five times quicker to define.

The standard one compiles a constructor for each class, and checks each annotation. For the hundred or so that
every command imports, that is a tenth of its start-up. Here, classes with as many fields share the compiled
code. Type checkers see the standard one.
"""

from collections import namedtuple
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


@cache
def _template(size: int) -> Any:
    return namedtuple("Template", [f"field{index}" for index in range(size)])


class _RecordType(type):
    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> "_RecordType":
        record: Any = super().__new__(cls, name, bases, {**namespace, "__slots__": ()})
        if bases != (tuple,) and not record._fields:
            _add_fields(record, tuple(record.__annotations__), namespace)
        return record  # type: ignore[no-any-return]


def _add_fields(record: Any, fields: tuple[str, ...], namespace: dict[str, Any]) -> None:
    defaults = tuple(namespace[field] for field in fields if field in namespace)
    if any(field in namespace for field in fields[: len(fields) - len(defaults)]):
        raise TypeError(f"In {record.__name__}, a field with no default follows one with a default.")
    template = _template(len(fields))
    code = template.__new__.__code__.replace(co_varnames=("_cls", *fields), co_qualname=record.__name__)
    record.__new__ = staticmethod(FunctionType(code, template.__new__.__globals__, "__new__", defaults))
    record._fields = fields
    record.__match_args__ = fields  # type: ignore[misc]
    for field, numbered in zip(fields, template._fields, strict=True):
        setattr(record, field, getattr(template, numbered))


if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class NamedTuple(tuple, metaclass=_RecordType):
        _fields = ()

        @classmethod
        def _make(cls, values):
            return cls(*values)

        def _replace(self, /, **changes):
            changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} has no field {next(iter(changes))}.")
            return changed

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            values = ", ".join(f"{field}={value!r}" for field, value in self._asdict().items())
            return f"{type(self).__name__}({values})"
