test: radix_cuda radix_hip
	./radix_cuda
	./radix_hip
radix_cuda: radix.cu gpu.h
	nvcc -O2 $< -o $@
radix_hip: radix.cu gpu.h
	hipcc -O2 $< -o $@
