CUDA_PATH ?= /usr/local/cuda
CFLAGS = -std=c99 -O2 -Wall -Wextra -pedantic -Werror -I$(CUDA_PATH)/include

sort: main.o bitonic.o
	gcc $^ -o $@ -L$(CUDA_PATH)/lib64 -lcudart -lstdc++
bitonic.o: bitonic.cu
	nvcc -O2 --gpu-architecture=compute_75 --gpu-code=sm_75,compute_75 --compile $<
test: sort
	./sort
