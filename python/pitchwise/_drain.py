"""Lets the drop-ins' queued work run, since a kernel is checked only once it has."""

import ctypes
import os


def drain() -> None:
    """Unlike a vendor's wait, it orders nothing and leaves captures and blocked streams alone."""
    try:
        driver = ctypes.CDLL("libpitchwise_driver.so", mode=os.RTLD_NOLOAD)
    except OSError:  # no test has loaded a drop-in
        return
    driver.pitchwise_settle()
