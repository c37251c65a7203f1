"""The one exception that users are meant to see."""


class RepairforgeError(Exception):
    """A problem that the user can cure. Its text names the cause and the cure."""

    @classmethod
    def missing_extra(cls, feature: str, extra: str) -> "RepairforgeError":
        return cls(
            f"{feature} needs the `{extra}` extra. In your repairforge checkout, run: "
            f"pip install '.[{extra}]'"
        )
