#include "abi/runtime_api/symbols.hpp"

#include "abi/common/registration.hpp"
#include "rules/parms.hpp"

namespace pitchwise::abi::runtime_api {
namespace {

Address place_in_symbol(Address symbol, plan::Side side, std::size_t size, std::size_t offset,
                        hipMemcpyKind kind) {
  Address start = 0;
  std::size_t room = 0;
  get_symbol(&start, &room, symbol);
  if (rules::claim_of(kind, side) == DeclaredMemory::host) {
    refuse(Status::invalid_direction, "kind ({}) puts the variable on the host",
           static_cast<unsigned>(kind));
  }
  if (offset > room || size > room - offset) {
    refuse(Status::invalid_value, "{} bytes at offset {} do not fit in a variable of {}", size,
           offset, room);
  }
  return start + offset;
}

}  // namespace

void get_symbol_address(Address* pointer, Address symbol) {
  get_symbol(&required(pointer, "the output"), nullptr, symbol);
}

void get_symbol_size(std::size_t* size, Address symbol) {
  get_symbol(nullptr, &required(size, "the output"), symbol);
}

MaybeCopy copy_to_symbol(Address symbol, Address src, std::size_t size, std::size_t offset,
                         hipMemcpyKind kind) {
  return copy_1d(place_in_symbol(symbol, plan::Side::destination, size, offset, kind), src, size,
                 kind);
}

MaybeCopy copy_from_symbol(Address dst, Address symbol, std::size_t size, std::size_t offset,
                           hipMemcpyKind kind) {
  return copy_1d(dst, place_in_symbol(symbol, plan::Side::source, size, offset, kind), size, kind);
}

Work copy_to_symbol_work(Address symbol, Address src, std::size_t size, std::size_t offset,
                         hipMemcpyKind kind) {
  return copy_work(copy_to_symbol(symbol, src, size, offset, kind));
}

Work copy_from_symbol_work(Address dst, Address symbol, std::size_t size, std::size_t offset,
                           hipMemcpyKind kind) {
  return copy_work(copy_from_symbol(dst, symbol, size, offset, kind));
}

}  // namespace pitchwise::abi::runtime_api
