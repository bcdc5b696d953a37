"""Running TensorRT engines, and asking the engine builder for them."""
