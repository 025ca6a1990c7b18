polynomial: polynomial.cpp
	g++ -O2 $(shell hipconfig --cpp_config) $< -o $@ -L$(ROCM_PATH)/lib -lamdhip64 -lhiprtc
test: polynomial
	./polynomial
