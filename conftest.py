import os

# Set before anything is imported, and for the kernels that nbval starts too.
os.environ["CPSLIB_OFFLINE"] = "1"
