"""Every operation that the library can run, listed without running any, and so without any caller's values."""

import importlib
import inspect
import itertools
import pkgutil
from contextlib import suppress
from functools import cache

from sql_memory.backends import statements
from sql_memory.backends.operation import Operation
from sql_memory.backends.statements import items
from sql_memory.kinds import IMPORTED_KINDS, KINDS


def builder_operations(builder):
    """A cached builder's operations. Its parameters are flags or the name of a kind, or keep their default."""
    domains = {
        name: (False, True) if parameter.annotation is bool else IMPORTED_KINDS
        for name, parameter in inspect.signature(builder).parameters.items()
        if parameter.annotation is bool or name == "kind_name"
    }
    for values in itertools.product(*domains.values()):
        # A builder for the kinds that are searched refuses the others.
        with suppress(KeyError):
            yield f"{builder.__name__}{values}", builder(**dict(zip(domains, values, strict=True)))


@cache
def catalog():
    found = {}
    for listed in pkgutil.iter_modules(statements.__path__):
        module = importlib.import_module(f"{statements.__name__}.{listed.name}")
        for name, each in vars(module).items():
            if isinstance(each, Operation):
                found[f"{listed.name}.{name}"] = each
            elif isinstance(each, dict):
                found |= {f"{listed.name}.{name}[{key}]": op for key, op in each.items() if isinstance(op, Operation)}
            elif is_builder(each) and each.__module__ == module.__name__:
                found |= {f"{listed.name}.{call}": built for call, built in builder_operations(each)}
    for count in range(1, len(KINDS) + 1):
        found |= {f"fetch{names}": items.fetch(*names) for names in itertools.combinations(sorted(KINDS), count)}
    return found


def is_builder(each):
    return hasattr(each, "cache_info") and each.__annotations__.get("return") is Operation


def text_of(operation):
    return (*operation.changes, *operation.answers)


@cache
def known_texts():
    return {text_of(operation) for operation in catalog().values()}
