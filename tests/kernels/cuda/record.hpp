// A parameter with padding and members of every size, for both the host and the kernels.
#pragma once

struct Record {
  signed char tag;
  double scale;
  short steps[3];
  int* out;
  bool negate;
};
