"""Q-BOT, which asks the questions and writes the sentence, and its locked worker process."""
