quantise: quantise.cu
	nvcc -O3 -std=c++20 -arch=sm_89 -DNDEBUG $< -o $@
test: quantise
	./quantise
