# The paper's networks, on text alone. A file given with --config replaces any of these keys.
seed: 0
setting: generative       # or discriminative; baseline (Q-BOT asks nothing); a_bot (describes alone)

# Inputs. The first three need --features.
maps: none                # Q-BOT's: none; ends (first and last frame); all (full segmented frames)
frames: no                # A-BOT's four frames
sound: no                 # A-BOT's
caption: yes              # A-BOT's input description
a_bot_history: yes

# Parts.
attention: mm             # or im, or none (a plain mean)
audio_visual_lstm: yes
dynamic_history: yes
shortcuts: yes            # linear paths around each LSTM; no is the paper to the letter
word_size: 128
fewest_uses: 3            # rarer words are read as <unknown>
dropout: 0.3

# Losses beside the description's.
imitation: 0.5            # generative: the weight of the recorded questions and answers
imitated_share: 0.4       # generative: the share of the rounds that a step imitates
internal_loss: 0.1        # discriminative: lambda; 0 is "w/o Reasoning"
candidates: 100           # discriminative: pairs offered in training
last_epochs: 2            # discriminative: then so many on cross-entropy alone

bfloat16: yes             # used only where the hardware has it
batch_size: 64
learning_rate: 2.0e-3     # the paper's is 0.001, on three times the steps an epoch
warmup_steps: 0
weight_decay: 0.0
averaged_steps: 76        # the model that is kept is a running mean of about so many
validate_every: 38        # one epoch: the training dialogs over batch_size; 120 for the official set
patience: 2               # stop after this many epochs with no gain in perplexity
steps: 3800               # at most

# Inference. These may change after training.
beam_width: 3
novelty: 1.0              # generative: what a word costs for each earlier question that it repeats
clusters: 10              # discriminative
glove: null               # a GloVe text file to cluster by; otherwise the model's own word vectors
test_candidates: split    # from the dialogs under test; train; paired (as in training)
answers: a_bot            # or recorded: the simulated human
given_rounds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]  # each start round, less one
shuffled: no              # the order of the rounds that Q-BOT describes from
