"""One module for each method. Each has `solve(scene, previous) -> Result`."""
