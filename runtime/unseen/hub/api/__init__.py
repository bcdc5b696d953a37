"""The transports of the Home service: gRPC, and HTTP for the phone page."""
