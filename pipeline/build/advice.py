"""The flag that would keep the programs that were dropped for one reason."""

from collections.abc import Iterator, Mapping

_LEAST_SHARE = 0.05
_CURES = {
    "too_many_lines": "are too long; raise --max-lines to keep them",
    "too_large": "are too large; raise --max-bytes to keep them",
    "near_duplicate": "are near-duplicates; --no-near-duplicates keeps them",
    "compiler_timeout": "took too long to compile; raise --timeout to keep them",
    "no_broken_variant": "had no variant that gave a row; more --variants may keep them",
    "compiles": "are pairs whose `code` compiles; --no-pairs corrupts such programs instead",
    "fix_does_not_compile": "have a fix that does not compile; see --include, --std and --cflags",
    "vendored": "are other projects' files; --vendored keeps them",
    "does_not_compile": "do not compile; --include, --std or --cflags may supply what they lack",
}


def advice(programs: Mapping[str, int]) -> Iterator[str]:
    """A sentence for each reason that cost many of `programs`, which counts them by outcome."""
    total = sum(programs.values())
    for reason, count in sorted(programs.items(), key=lambda one: -one[1]):
        if reason in _CURES and count >= _LEAST_SHARE * total:
            yield f"{count:,} of {total:,} programs {_CURES[reason]}."
