"""The column of controls. Each file lists the rows for one subject."""
