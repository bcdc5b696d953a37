# Jetson AGX Orin. Starting values, not measured on the board; the home config overrides each.
compatible: [p3701]
cameras: 12
inference:
  precision: fp16
  workspace_mb: 2048
  threads: 4
