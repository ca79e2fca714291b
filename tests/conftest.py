import os

# The tests already use every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
