"""The engine builder: a child process that compiles the models and checks them on the GPU."""
