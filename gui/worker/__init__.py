"""A second process for all work that may outlast a frame. Unlike a thread, it can be killed."""
