descent: descent.cpp
	nvcc -x cu -g -G -arch=all-major $< -o $@
test: descent
	./descent
