"""Tables and drill lists, read from any file. No Qt."""
