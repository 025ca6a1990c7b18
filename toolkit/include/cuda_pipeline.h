/* The C primitives alone. cuda::pipeline is in CCCL's <cuda/pipeline>. */
#pragma once

#include <cuda_pipeline_primitives.h>
