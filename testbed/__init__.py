"""What tests and benchmarks share: dev voices, edits to them, and a virtual microphone."""
