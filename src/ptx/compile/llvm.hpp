// The part of LLVM 19's C interface that is used, loaded at run time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace pitchwise::ptx::llvm {

/// Any of LLVM's opaque handles.
using Ref = void*;

/// LLVMOrcCSymbolMapPair
struct SymbolValue {
  Ref name;
  std::uint64_t address;
  std::uint8_t generic_flags, target_flags;
};

/// Room for an llvm_blake3_hasher.
using Hasher = std::array<std::uint64_t, 256>;

// clang-format off
#define PITCHWISE_LLVM_FUNCTIONS(X)                                                                \
  X(GetVersion, void(unsigned*, unsigned*, unsigned*))                                             \
  X(ParseCommandLineOptions, void(int, const char* const*, const char*))                           \
  X(DisposeMessage, void(char*))                                                                   \
  X(GetErrorMessage, char*(Ref))                                                                   \
  X(DisposeErrorMessage, void(char*))                                                              \
  X(ContextCreate, Ref())                                                                          \
  X(ContextDispose, void(Ref))                                                                     \
  X(CreateMemoryBufferWithMemoryRangeCopy, Ref(const char*, std::size_t, const char*))             \
  X(GetBufferStart, const char*(Ref))                                                              \
  X(GetBufferSize, std::size_t(Ref))                                                               \
  X(DisposeMemoryBuffer, void(Ref))                                                                \
  X(ParseIRInContext, int(Ref, Ref, Ref*, char**))                                                 \
  X(VerifyModule, int(Ref, int, char**))                                                           \
  X(PrintModuleToFile, int(Ref, const char*, char**))                                              \
  X(GetFirstFunction, Ref(Ref))                                                                    \
  X(GetNextFunction, Ref(Ref))                                                                     \
  X(GetValueName2, const char*(Ref, std::size_t*))                                                 \
  X(GlobalGetValueType, Ref(Ref))                                                                  \
  X(AddFunction, Ref(Ref, const char*, Ref))                                                       \
  X(ReplaceAllUsesWith, void(Ref, Ref))                                                            \
  X(LinkModules2, int(Ref, Ref))                                                                   \
  X(GetDefaultTargetTriple, char*())                                                               \
  X(GetHostCPUName, char*())                                                                       \
  X(GetHostCPUFeatures, char*())                                                                   \
  X(GetTargetFromTriple, int(const char*, Ref*, char**))                                           \
  X(CreateTargetMachine, Ref(Ref, const char*, const char*, const char*, int, int, int))           \
  X(DisposeTargetMachine, void(Ref))                                                               \
  X(CreateTargetDataLayout, Ref(Ref))                                                              \
  X(DisposeTargetData, void(Ref))                                                                  \
  X(SetTarget, void(Ref, const char*))                                                             \
  X(SetModuleDataLayout, void(Ref, Ref))                                                           \
  X(CreatePassBuilderOptions, Ref())                                                               \
  X(DisposePassBuilderOptions, void(Ref))                                                          \
  X(PassBuilderOptionsSetSLPVectorization, void(Ref, int))                                         \
  X(RunPasses, Ref(Ref, const char*, Ref, Ref))                                                    \
  X(TargetMachineEmitToMemoryBuffer, int(Ref, Ref, int, char**, Ref*))                             \
  X(OrcCreateLLJIT, Ref(Ref*, Ref))                                                                \
  X(OrcDisposeLLJIT, Ref(Ref))                                                                     \
  X(OrcLLJITGetMainJITDylib, Ref(Ref))                                                             \
  X(OrcCreateDynamicLibrarySearchGeneratorForPath, Ref(Ref*, const char*, char, Ref, Ref))         \
  X(OrcJITDylibAddGenerator, void(Ref, Ref))                                                       \
  X(OrcLLJITMangleAndIntern, Ref(Ref, const char*))                                                \
  X(OrcAbsoluteSymbols, Ref(SymbolValue*, std::size_t))                                            \
  X(OrcJITDylibDefine, Ref(Ref, Ref))                                                              \
  X(OrcLLJITAddObjectFile, Ref(Ref, Ref, Ref))                                                     \
  X(OrcLLJITLookup, Ref(Ref, std::uint64_t*, const char*))
// clang-format on

/// Each member is the function of its name with LLVM in front.
struct Api {
  template <class Signature>
  using Pointer = Signature*;
#define PITCHWISE_MEMBER(name, signature) Pointer<signature> name;
  PITCHWISE_LLVM_FUNCTIONS(PITCHWISE_MEMBER)
#undef PITCHWISE_MEMBER
  // These have llvm_blake3_ in front.
  Pointer<void(Hasher*)> hasher_init;
  Pointer<void(Hasher*, const void*, std::size_t)> hasher_update;
  Pointer<void(const Hasher*, std::uint8_t*, std::size_t)> hasher_finalize;
};

// Values of LLVM's enums.
inline constexpr int return_status = 2;
inline constexpr int default_level = 2;
inline constexpr int position_independent = 2;
inline constexpr int small_code_model = 3;
inline constexpr int object_file = 1;
inline constexpr std::uint8_t exported = 1;

/// Loads the library at the first call, which is made under the CompilerLock. Throws Failure.
const Api& api();
/// From now on api() throws, since the process is about to destroy LLVM's static objects.
void retire();
bool is_gone();

}  // namespace pitchwise::ptx::llvm
