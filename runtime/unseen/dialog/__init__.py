"""Questions, turns and descriptions, and the state of one dialog. No I/O and no model."""
