"""`calibrate --tasks`: fits a mix of breaks."""

import argparse

from ..schemas import printable
from . import options

_MOST_LISTED = 8


def fitted_text(arguments: argparse.Namespace, name: str) -> tuple[str, list[str]]:
    """The text of the mix, and the lines that report on it."""
    from ..perturb.breaks.mix import format_break_mix
    from ..pipeline.corpus.calibrate.breaks import calibrate_breaks

    found = calibrate_breaks(
        arguments.broken,
        arguments.tasks,
        name=name,
        seed=arguments.seed,
        reading=options.reading_from(arguments),
        hold_back=arguments.hold_back,
        refit=arguments.refit,
    )
    lines = [f"{arguments.out}: a mix for `repairforge tasks --mix`"]
    if found.left_out:
        reasons = (f"{size:,} {why.replace('_', ' ')}" for why, size in found.left_out.items())
        lines.append(f"Left out: {', '.join(reasons)}")
    for language, fit in found.fits.items():
        lines += [
            f"{language}: fitted to {fit.fitted_on:,} errors. Distance from the {fit.held_back:,} "
            "held back (Jensen-Shannon, by family; 0 is the same):",
            f"  before  {fit.before:.3f}",
            f"  after   {fit.after.distance:.3f}  expected, covering {fit.after.coverage:.1%}",
            f"  chance  {fit.after.chance:.3f}  as many errors drawn from the mix itself",
        ]
        if missing := fit.never_made.most_common(_MOST_LISTED):
            listed = (f"{printable(cause[:80])} ({size})" for cause, size in missing)
            lines.append(f"  no task has: {', '.join(listed)}")
    if arguments.refit:
        lines.append("The mix was then fitted again, to all the errors.")
    used = sum(fit.fitted_on + fit.held_back * arguments.refit for fit in found.fits.values())
    origin = f"Fitted by `repairforge calibrate` to {used:,} errors."
    return format_break_mix(found.mix, [origin]), lines
