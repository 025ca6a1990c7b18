halo: halo.cu
	nvcc -O2 -arch=sm_75 --default-stream per-thread -Xcompiler -pthread $< -o $@ -lpthread
test: halo
	./halo
