"""Who may call the hub, and how they recognise it: pairing, tokens and certificates."""
