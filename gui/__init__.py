"""The window. It draws results and turns gestures into new scenes, and holds no mathematics."""
