"""The diary style: ask as a person who cares would, and keep all that was told."""
