"""How clang is run."""

import re

from ..gcc.output import WARNING_FLAG
from ..traits import Traits

_OLD_C = (
    *("implicit-int", "implicit-function-declaration", "int-conversion", "return-type"),
    *("incompatible-pointer-types", "incompatible-function-pointer-types"),
)

CLANG = Traits(
    name="clang",
    version_macro="__clang_major__",
    newest_tested=23,
    detail_flags=("-ferror-limit=1", "-fdiagnostics-parseable-fixits"),
    rejects_old_c_from=0,  # Every clang rejects `return;` in a function that returns a value.
    old_c_flags=tuple(f"-Wno-error={name}" for name in _OLD_C),
    comparison_flags=("-fno-strict-return", "-ftrivial-auto-var-init=pattern"),
    killed=re.compile("unable to execute command|command failed due to signal"),
    out_of_memory=re.compile("out of memory|Allocation failed|bad_alloc"),
    unimplemented=re.compile(r" error: (cannot compile this .* yet)"),
    reworded_when_fatal=WARNING_FLAG,  # It leaves out the `-Werror,`.
)
