"""A synthetic clip, rendered by `scripts/render_sample.py`. It shows no real room or person."""

from pathlib import Path

SAMPLE_CLIP = Path(__file__).with_name("synthetic_bedroom.mp4")
