"""The caption style, which is the paper's task: ask an onlooker, and write a short summary."""
