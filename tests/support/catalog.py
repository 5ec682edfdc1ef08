"""Every operation that the library can run, listed without running any, and so without any caller's values."""

import importlib
import inspect
import itertools
import pkgutil
from contextlib import suppress
from functools import cache
from typing import get_args

from sql_memory.backends import statements
from sql_memory.backends.operation import Operation
from sql_memory.backends.statements import items, search
from sql_memory.kinds import IMPORTED_KINDS, KINDS


def domain_of(parameter):
    """None for a parameter that keeps its default."""
    if parameter.annotation == search.Scope | None:
        return (None, *get_args(search.Scope))
    if parameter.annotation is bool:
        return (False, True)
    return IMPORTED_KINDS if parameter.name == "kind_name" else None


def builder_operations(builder):
    """A cached builder's operations."""
    parameters = inspect.signature(builder).parameters
    domains = {name: domain for name, parameter in parameters.items() if (domain := domain_of(parameter))}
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
