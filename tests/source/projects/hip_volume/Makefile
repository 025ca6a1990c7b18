ROCM_PATH ?= /opt/rocm

test: project kernel.hsaco
	./project
kernel.hsaco: kernel.hip
	hipcc --genco --offload-arch=gfx1100 $< -o $@
project: main.c
	gcc -O2 -Wall -D__HIP_PLATFORM_AMD__ -I$(ROCM_PATH)/include $< -o $@ -L$(ROCM_PATH)/lib -lamdhip64
