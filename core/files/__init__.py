"""Tables in, scenes in and out."""
