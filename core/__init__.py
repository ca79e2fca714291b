"""The mathematics and the files of Marginlab. Nothing here imports Qt."""
