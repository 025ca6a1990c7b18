"""What the Python clients share. NumPy's slicing says what each copy should leave behind."""

import numpy as np

_random = np.random.default_rng(1)


def noise(*shape):
    return _random.integers(0, 256, shape, dtype=np.uint8)


def ok(result):
    """Unpacks the (status, outputs...) that both vendors' bindings return."""
    status, *outputs = result
    if int(status) != 0:
        raise RuntimeError(repr(status))
    return outputs[0] if len(outputs) == 1 else outputs


def expect_same(what, got, wanted):
    np.testing.assert_array_equal(got, wanted, err_msg=what, strict=True)
    print(f"  ok: {what}")
