NVCCFLAGS = -O3 -std=c++17 --generate-code=arch=compute_80,code=[compute_80,sm_80]
NVCCFLAGS += -U__CUDA_NO_HALF_OPERATORS__ --diag-suppress=177 -Xcudafe --display_error_number

softmax: softmax.cu
	nvcc $(NVCCFLAGS) $< -o $@
test: softmax
	./softmax
