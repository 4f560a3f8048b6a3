"""A unit and its work as bytes.

A spec travels as its files. The worker loads it once and gives every unit the same
object, so that compiled code and loaded hosts, which go by its identity, serve them all.
"""

import functools
import io
import pickle
from typing import Any

from playspec.spec._shared import CheckedSpec, load_from

_SPECS_KEPT = 4

_SpecSource = tuple[str, tuple[tuple[str, str | bytes], ...]]


class _Packer(pickle.Pickler):
    def persistent_id(self, obj: object) -> _SpecSource | None:
        if not isinstance(obj, CheckedSpec):
            return None
        return obj.path, tuple((obj.files if obj.edited else obj.sources.files).items())


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, pid: _SpecSource) -> CheckedSpec:
        return _load(*pid)


@functools.lru_cache(_SPECS_KEPT)
def _load(path: str, files: tuple[tuple[str, str], ...]) -> CheckedSpec:
    return load_from(path, dict(files).__getitem__)


def pack(value: object) -> bytes:
    parcel = io.BytesIO()
    _Packer(parcel).dump(value)
    return parcel.getvalue()


def unpack(parcel: bytes) -> Any:
    return _Unpacker(io.BytesIO(parcel)).load()
