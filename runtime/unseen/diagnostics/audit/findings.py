"""What an audit reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """One fact about a process or a file that bears on the guarantee to keep no pictures."""

    subject: str
    fact: str
    holds: bool | None = None
    """Whether the guarantee holds here; None for a fact that is only shown."""
