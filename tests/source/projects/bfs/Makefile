bfs: bfs.cu
	nvcc -O2 -std=c++17 -arch=sm_80 -rdc=true -Xptxas -O3,-warn-spills $< -o $@ -lcudadevrt
test: bfs
	./bfs
