# The recipe of the shipped tagger. A file given with --config replaces any of these keys.
seed: 0
pretrained: sentence-transformers/all-MiniLM-L6-v2   # a hub name or a folder; any uncased BERT
teacher: en_core_web_trf           # the spaCy parser that labels each word
dropout: 0.1
tokens: 11000                      # the vocabulary that is kept
indirect_answers: 6000             # how many of the training split are used
made_up_answers: null              # about how many are used; null for all

bfloat16: yes                      # used only where the hardware has it
steps: 6500
warmup_steps: 150
batch_size: 64                     # on each rank
learning_rate: 2.5e-4
layer_decay: 0.9                   # of the learning rate, for each layer below the top
weight_decay: 0.01
averaged_steps: 600                # the model that is kept is a running mean of about so many
validate_every: 500
patience: 6                        # stop after this many validations with no gain
