"""Who may call the hub, and how they know it: pairing, tokens and certificates."""
