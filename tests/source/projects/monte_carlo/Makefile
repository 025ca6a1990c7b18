monte_carlo: monte_carlo.cu
	nvcc -O3 -std=c++17 --extended-lambda --use_fast_math -Xcompiler -fopenmp $< -o $@ -lgomp
test: monte_carlo
	./monte_carlo
