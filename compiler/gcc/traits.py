"""How gcc is run."""

import re

from ..traits import Traits

ONE_ERROR = "-fmax-errors=1"
GCC = Traits(
    name="gcc",
    version_macro="__GNUC__",
    newest_tested=16,
    detail_flags=(ONE_ERROR, "-fdiagnostics-parseable-fixits"),
    rejects_old_c_from=14,
    old_c_flags=("-fpermissive",),
    comparison_flags=(
        *("-fno-section-anchors", "-fno-aggressive-loop-optimizations"),
        *("-fkeep-static-functions", "-ftrivial-auto-var-init=pattern"),
    ),
    killed=re.compile(
        r"terminated (program|with signal)|^[\w+.-]+: fatal error: cannot execute", re.M
    ),
    out_of_memory=re.compile("out of memory|memory exhausted"),
    unimplemented=re.compile(r": (sorry, unimplemented: .*)"),
)
