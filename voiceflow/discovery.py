"""Routes, tables and jobs are found by module, so that no list of them has to be kept."""

import importlib
import pkgutil
from types import ModuleType


def modules_of(package: str) -> list[ModuleType]:
    found = pkgutil.iter_modules(importlib.import_module(package).__path__, prefix=f"{package}.")
    return [importlib.import_module(module.name) for module in found]
