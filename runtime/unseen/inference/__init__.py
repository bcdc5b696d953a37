"""Bundles of models, and running their graphs on the CPU or with TensorRT."""
