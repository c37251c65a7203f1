"""Once its callers are mended, a deprecated function may be removed or be kept."""

from ...equivalence.versions import Versions
from .patterns import with_true_changes


def without_forwarders(versions: Versions) -> tuple[str, str]:
    broken, repaired, fixed = versions.broken.code, versions.repaired.code, versions.fixed.code
    if broken.count("deprecated") > fixed.count("deprecated"):
        repaired = with_true_changes(repaired, broken, fixed, lambda lines: "deprecated" in lines)
    return repaired, fixed
