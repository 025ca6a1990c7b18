// Host memory for the workloads.
#pragma once

#include <cstddef>

namespace bench {

/// Throws if the machine cannot spare so many bytes.
void check_host_memory(std::size_t needed);

/// Ordinary anonymous pages, all of them touched.
class Pages {
 public:
  explicit Pages(std::size_t size);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  void fill_with_noise();

 private:
  std::byte* data_;
  std::size_t size_;
};

}  // namespace bench
