// The vendors' descriptors on host memory. With cuda.h or HIP's headers included, drop the two
// using-directives and pass their structs in just the same way.
#include <array>
#include <iostream>
#include <pitchwise/pitchwise.hpp>
#include <string>

using namespace pitchwise::vendor::cuda;
using namespace pitchwise::vendor::hip;

int main() {
  std::string page =
      "abcdefgh"
      "ijklmnop"
      "qrstuvwx";

  // Three bytes from each of two rows, starting at column 2 of row 1.
  std::string cut(6, '.');
  CUDA_MEMCPY2D box{};
  box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_HOST;
  box.srcHost = page.data();
  box.srcPitch = 8;
  box.srcXInBytes = 2;
  box.srcY = 1;
  box.dstHost = cut.data();
  box.dstPitch = box.WidthInBytes = 3;
  box.Height = 2;
  pitchwise::copy(box);
  std::cout << cut << '\n';

  // The first and last column, as one batch.
  std::string edges(6, '.');
  std::array<hipMemcpy3DBatchOp, 2> ops{};
  for (std::size_t i = 0; i < ops.size(); ++i) {
    ops[i].src.type = ops[i].dst.type = hipMemcpyOperandTypePointer;
    ops[i].src.op.ptr.ptr = &page[7 * i];
    ops[i].src.op.ptr.rowLength = 8;
    ops[i].dst.op.ptr.ptr = &edges[3 * i];
    ops[i].extent = {1, 3, 1};
    ops[i].srcAccessOrder = hipMemcpySrcAccessOrderStream;
  }
  pitchwise::copy_batch(ops.data(), ops.size());
  std::cout << edges << '\n';

  // A bad descriptor throws, and nothing is written.
  bool refused = false;
  try {
    box.srcXInBytes = 6;
    pitchwise::copy(box);
  } catch (const pitchwise::Error& error) {
    std::cout << error.what() << '\n';
    refused = true;
  }
  return cut == "klmstu" && edges == "aiqhpx" && refused ? 0 : 1;
}
