"""One file for each group of marks on the plane."""
