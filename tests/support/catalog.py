"""Every operation that the library can run, listed without running any, and so without any caller's values."""

import importlib
import itertools
import pkgutil
from functools import cache

from sql_memory.backends import statements
from sql_memory.backends.operation import Operation
from sql_memory.backends.statements import items, keyed, maintenance, search, tasks
from sql_memory.kinds import KINDS, SEARCHED

FLAG = (False, True)
KEYED = [name for name, kind in KINDS.items() if kind.keyed]
BUILDERS = {
    items.recent: (KEYED, FLAG),
    items.rewrite: (SEARCHED,),
    items.erase: (KINDS,),
    keyed.upsert: (KEYED,),
    maintenance.next_ids: (SEARCHED, FLAG),
    maintenance.mend: (SEARCHED,),
    search.match: (FLAG, FLAG),
    search.surroundings: (FLAG,),
    tasks.claim_next: (FLAG, FLAG, FLAG),
    tasks.claimable: (FLAG,),
}


@cache
def catalog():
    found = {}
    for listed in pkgutil.iter_modules(statements.__path__):
        module = importlib.import_module(f"{statements.__name__}.{listed.name}")
        found |= {f"{listed.name}.{name}": each for name, each in vars(module).items() if isinstance(each, Operation)}
    for builder, domains in BUILDERS.items():
        found |= {f"{builder.__name__}{args}": builder(*args) for args in itertools.product(*domains)}
    for count in range(1, len(KINDS) + 1):
        found |= {f"fetch{names}": items.fetch(*names) for names in itertools.combinations(sorted(KINDS), count)}
    return found


def text_of(operation):
    return (*operation.changes, *operation.answers)


@cache
def known_texts():
    return {text_of(operation) for operation in catalog().values()}
