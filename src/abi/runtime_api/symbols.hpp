// __device__ and __constant__ variables, which a program names by their addresses on the host.
#pragma once

#include "abi/runtime_api/transfers.hpp"

namespace pitchwise::abi::runtime_api {

void get_symbol_address(Address* pointer, Address symbol);
void get_symbol_size(std::size_t* size, Address symbol);

MaybeCopy copy_to_symbol(Address symbol, Address src, std::size_t size, std::size_t offset,
                         hipMemcpyKind kind);
MaybeCopy copy_from_symbol(Address dst, Address symbol, std::size_t size, std::size_t offset,
                           hipMemcpyKind kind);
Work copy_to_symbol_work(Address symbol, Address src, std::size_t size, std::size_t offset,
                         hipMemcpyKind kind);
Work copy_from_symbol_work(Address dst, Address symbol, std::size_t size, std::size_t offset,
                           hipMemcpyKind kind);

}  // namespace pitchwise::abi::runtime_api
