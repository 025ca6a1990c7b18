layer_norm: layer_norm.hip
	hipcc -O3 -std=c++17 -ffast-math -fno-gpu-rdc -mllvm -amdgpu-early-inline-all=true $< -o $@
test: layer_norm
	./layer_norm
