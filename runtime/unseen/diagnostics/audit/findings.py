"""What an audit reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    subject: str
    fact: str
    holds: bool | None = None
    """Whether the guarantee holds here; None for a fact that is only shown."""
