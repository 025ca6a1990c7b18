/* Which memory a pointer is in, and addresses as PTX's instructions for each memory take them. */
#pragma once

#define PITCHWISE_SPACE(Name, name, test, number)                         \
  PITCHWISE_DEVICE unsigned __is##Name(const void* pointer) {             \
    return __nvvm_isspacep_##test(pointer);                               \
  }                                                                       \
  PITCHWISE_DEVICE size_t __cvta_generic_to_##name(const void* pointer) { \
    return (size_t)(void __attribute__((address_space(number)))*)pointer; \
  }                                                                       \
  PITCHWISE_DEVICE void* __cvta_##name##_to_generic(size_t address) {     \
    return (void*)(void __attribute__((address_space(number)))*)address;  \
  }
PITCHWISE_SPACE(Global, global, global, 1)
PITCHWISE_SPACE(Shared, shared, shared, 3)
PITCHWISE_SPACE(Constant, constant, const, 4)
PITCHWISE_SPACE(Local, local, local, 5)
#undef PITCHWISE_SPACE
