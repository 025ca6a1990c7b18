CUDA_HOME ?= /usr/local/cuda
NVCC := $(CUDA_HOME)/bin/nvcc
SMS ?= 52 61 70 75 80 86
GENCODE := $(foreach sm,$(SMS),-gencode arch=compute_$(sm),code=sm_$(sm))
GENCODE += -gencode arch=compute_86,code=\"sm_86,compute_86\"
NVCCFLAGS := -ccbin g++ -m64 -O3 --threads 0 --ptxas-options=-v --compiler-options '-Wall -fPIC'

matmul: matmul.o
	$(NVCC) $(NVCCFLAGS) $(GENCODE) -o $@ $+ -L$(CUDA_HOME)/lib64 -lcudart -lm
matmul.o: matmul.cu
	$(NVCC) -I$(CUDA_HOME)/include $(NVCCFLAGS) $(GENCODE) -o $@ -c $<
test: matmul
	./matmul
