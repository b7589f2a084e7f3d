"""Imports that skip what a library loads at its start but never uses for us."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# With the names that our libraries take from each.
# Together they are a third of the time before a build's first figure.
_UNUSED = {
    "scipy.stats": ("rankdata", "gmean", "gaussian_kde"),
    "scipy.interpolate": ("BSpline",),
    "scipy.integrate": ("trapezoid",),
    "scipy.linalg.interpolative": ("interp_decomp",),
    "scipy.spatial.transform": (),
    "scipy.cluster.hierarchy": (),
    "soupsieve": (),
    "fontTools.subset": (),
    "fontTools.varLib.instancer": ("instantiateVariableFont",),
}


def import_lean(name: str) -> ModuleType:
    """Meanwhile, stand-ins take the place of _UNUSED. Each loads its module if it is used."""
    if name in sys.modules:
        return import_module(name)
    stand_ins = {unused: _Module(unused) for unused in _UNUSED if unused not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        return import_module(name)
    except Exception:  # another version may want more than a stand-in can give
        pass
    finally:
        for stand_in in stand_ins.values():
            _withdraw(stand_in)
    return import_module(name)


def _withdraw(stand_in: "_Module") -> None:
    if sys.modules.get(stand_in.__name__) is stand_in:
        del sys.modules[stand_in.__name__]


class _Module(ModuleType):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.__spec__ = ModuleSpec(name, None)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":  # importlib and inspect probe for these
            raise AttributeError(name)
        return _Name(self, name) if name in _UNUSED[self.__name__] else _real(self, name)


class _Name:
    def __init__(self, module: _Module, name: str) -> None:
        self._place = module, name

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return _real(*self._place)(*arguments, **named)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(_real(*self._place), name)


def _real(stand_in: _Module, name: str) -> Any:
    _withdraw(stand_in)
    return getattr(import_module(stand_in.__name__), name)
