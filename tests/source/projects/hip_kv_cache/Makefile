kv_cache: kv_cache.hip
	amdclang++ -x hip -std=c++20 -O2 --offload-arch=native $< -o $@
test: kv_cache
	./kv_cache
