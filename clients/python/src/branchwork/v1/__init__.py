"""The protocol's messages, generated from proto/."""
