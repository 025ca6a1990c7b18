// Loads, uses and unloads the plug-in twice.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  static unsigned char bytes[40000];
  int wrong = argc != 2;
  for (int round = 0; round < 2 && !wrong; round++) {
    unsigned expected[256] = {0}, bins[256];
    for (size_t i = 0; i < sizeof bytes; i++) expected[bytes[i] = rand() & rand()]++;
    void* library = dlopen(argv[1], RTLD_NOW);
    if (!library) {
      fprintf(stderr, "%s\n", dlerror());
      return 1;
    }
    int (*histogram)(const void*, size_t, unsigned*) = dlsym(library, "histogram");
    wrong = histogram(bytes, sizeof bytes, bins) || memcmp(bins, expected, sizeof bins);
    dlclose(library);
  }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong;
}
