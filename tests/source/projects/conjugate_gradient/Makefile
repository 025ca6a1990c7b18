NVCCFLAGS = -O2 -arch=sm_75

solve: solve.o link.o libsparse.a
	g++ solve.o link.o -L. -lsparse -L$(CUDA_HOME)/lib64 -lcudadevrt -lcudart_static -lrt -ldl -lpthread -o $@
link.o: solve.o libsparse.a
	nvcc $(NVCCFLAGS) -dlink solve.o -L. -lsparse -o $@
libsparse.a: sparse.o
	ar rcs $@ $^
%.o: %.cu sparse.cuh
	nvcc $(NVCCFLAGS) -dc $< -o $@
test: solve
	./solve
