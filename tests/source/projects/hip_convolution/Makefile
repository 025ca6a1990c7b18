HIP_PATH ?= $(shell hipconfig --path)
HIPCC = $(HIP_PATH)/bin/hipcc

convolution: convolution.o
	$(HIPCC) $^ -o $@
convolution.o: convolution.cpp
	$(HIPCC) -O3 -Wall --offload-arch=gfx1030 --offload-arch=gfx1100 -c $<
test: convolution
	./convolution
