# The recipe of the caption style. A file given with --config replaces any of these keys.
seed: 0
pretrained: google/flan-t5-small   # a hub name or a folder; any T5 v1.1
encoder_layers: [0, 1, 2, 3, 4, 5, 7]  # the pretrained layers that are kept
decoder_layers: [0, 3, 5, 7]
dropout: 0.15
tokens: 8000                       # the vocabulary that is read
written_tokens: 2000               # the part of it that is written without copying

commentaries: 24000                # examples made from the recorded dialogs
mean_questions: 8                  # early stopping is set to give this mean on the validation set

bfloat16: yes                      # used only where the hardware has it
steps: 1400
warmup_steps: 60
batch_size: 12                     # on each rank
learning_rate: 4.0e-3              # relative to the size of each weight
weight_decay: 0.0
averaged_steps: 300                # the model that is kept is a running mean of about so many
validate_every: 200
patience: 4                        # stop after this many validations with no gain
