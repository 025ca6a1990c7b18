test: shapes.cu
	nvcc -O2 -std=c++17 -maxrregcount=64 --run $<
