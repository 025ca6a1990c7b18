"""IREE: products of f16 and of bf16."""

import numpy as np
from iree import compiler, runtime
from numpy.testing import assert_array_equal

PRODUCT = """
func.func @product(%a: tensor<128x128xf32>, %b: tensor<128x128xf32>) -> tensor<128x128xf32> {
  %left = arith.truncf %a : tensor<128x128xf32> to tensor<128x128xSHORT>
  %right = arith.truncf %b : tensor<128x128xf32> to tensor<128x128xSHORT>
  %zeros = arith.constant dense<0.0> : tensor<128x128xf32>
  %sums = linalg.matmul ins(%left, %right : tensor<128x128xSHORT>, tensor<128x128xSHORT>)
                        outs(%zeros : tensor<128x128xf32>) -> tensor<128x128xf32>
  return %sums : tensor<128x128xf32>
}
"""
a, b = np.random.default_rng(1).integers(-8, 9, (2, 128, 128)).astype(np.float32)
for short in ("f16", "bf16"):
    binary = compiler.compile_str(
        PRODUCT.replace("SHORT", short),
        extra_args=["--iree-hal-target-device=cuda", "--iree-cuda-target=sm_80"],
    )
    module = runtime.load_vm_flatbuffer(binary, driver="cuda")
    assert_array_equal(module.product(a, b).to_host(), a @ b)
