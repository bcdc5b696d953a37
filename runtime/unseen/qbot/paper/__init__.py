"""The paper's own Q-BOT, for a bundle that holds it in place of the caption style."""
