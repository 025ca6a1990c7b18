NVCCFLAGS = -O2 -std=c++14 -arch=native -lineinfo -Wno-deprecated-gpu-targets

heat: heat.o
	nvcc $(NVCCFLAGS) $^ -o $@
%.o: %.cu
	nvcc $(NVCCFLAGS) -MMD -MP -c $< -o $@
test: heat
	grep -q stencil.cuh heat.d
	./heat
-include heat.d
