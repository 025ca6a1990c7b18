test: host libhistogram.so
	./host ./libhistogram.so
libhistogram.so: histogram.cu
	nvcc -O2 --shared --cudart=shared -Xcompiler -fPIC,-fvisibility=hidden -Xlinker -soname=$@ -Xlinker --no-undefined $< -o $@
host: host.c
	$(CC) -O2 $< -o $@ -ldl
