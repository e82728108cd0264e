import os

# Set before anything is imported, and for the kernels that nbval starts too.
os.environ["CPSLIB_OFFLINE"] = "1"
if os.environ.get("CPSLIB_DATA"):  # A notebook runs in its own folder.
    os.environ["CPSLIB_DATA"] = os.path.abspath(os.path.expanduser(os.environ["CPSLIB_DATA"]))
