# Any machine, with ONNX Runtime. Starting values; the home config overrides each.
compatible: []
cameras: 2
inference:
  backend: cpu
  threads: null  # one for each core, up to four
