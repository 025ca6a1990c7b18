HIPFLAGS = -O2 -fgpu-rdc

align: align.o libscore.a
	hipcc $(HIPFLAGS) --hip-link align.o -L. -lscore -o $@
libscore.a: score.o
	ar rcs $@ $^
%.o: %.hip score.h
	hipcc $(HIPFLAGS) -c $< -o $@
test: align
	./align
