# Jetson Orin Nano 8 GB. Starting values, not measured on the board; the home config overrides each.
compatible: [p3767-0003, p3767-0005]
cameras: 4
inference:
  precision: fp16
  workspace_mb: 512
  threads: 2
