test: transpose kernel.ptx
	./transpose
kernel.ptx: kernel.cu
	nvcc --ptx -arch=compute_75 $<
transpose: main.cpp
	g++ -O2 -Wall -I$(CUDA_HOME)/include $< -o $@ -L$(CUDA_HOME)/lib64/stubs -lcuda
