"""The plane. `figure` paints it on any surface, and `plane` is the widget that takes the mouse."""
