# The drop-ins, in a folder of their own so that installing never shadows a real driver:
#   libpitchwise_driver.so    all their code and state, on top of libpitchwise.so
#   libcuda.so.1, libamdhip64.so.N, libhiprtc.so.N    only exports, made from the entry lists
#   libpitchwise_redirect.so  makes the loader pick them
#   toolkit/                  headers, libcudart.so.12 and libnvrtc.so.12, for programs built from source
#   rocm-N/                    looks like an installation of ROCm to a build script
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pitchwise)
set(destination ${CMAKE_INSTALL_LIBDIR}/pitchwise)
set(hip_version_5 5.7.31921)
set(hip_version_6 6.4.43484)
set(hip_version_7 7.2.53211)
add_custom_target(pitchwise_drop_ins)

function(pitchwise_private_library target name)
  cmake_parse_arguments(PARSE_ARGV 2 library "" "VERSION;EXPORTS;FOLDER" "SOURCES;USES")
  add_library(${target} SHARED ${library_SOURCES})
  target_include_directories(${target} PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${target} PRIVATE ${library_USES})
  # The last three paths serve rocm-N/lib and the toolkit.
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} SUFFIX .so${library_VERSION} LIBRARY_OUTPUT_DIRECTORY ${folder}/${library_FOLDER}
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN:$ORIGIN/..:$ORIGIN/../..:$ORIGIN/../../..:$ORIGIN/../../../..")
  if(library_EXPORTS)
    # Threads outlive dlclose(); and each HIP version must find its own functions.
    target_link_options(${target} PRIVATE
      LINKER:-z,nodelete LINKER:-Bsymbolic-functions LINKER:--version-script=${library_EXPORTS})
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${library_EXPORTS})
  endif()
  add_dependencies(pitchwise_drop_ins ${target})
  install(TARGETS ${target} LIBRARY DESTINATION ${destination}/${library_FOLDER})
endfunction()

function(pitchwise_link_to target link)
  get_filename_component(parent ${link} DIRECTORY)
  file(MAKE_DIRECTORY ${folder}/${parent})
  file(CREATE_LINK ${target} ${folder}/${link} SYMBOLIC)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS common/*.cpp runtime_api/*.cpp rtc/*.cpp cuda/*.cpp cudart/*.cpp
  hip/*.cpp)
list(FILTER sources EXCLUDE REGEX "library.cpp$")
pitchwise_private_library(pitchwise_driver pitchwise_driver SOURCES ${sources}
  USES pitchwise_internals EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/driver.map)
pitchwise_export_internals(pitchwise_driver)
pitchwise_compile_together(pitchwise_driver)

# These only pass their arguments on, and there are many of them.
set(level -O1)
if(PITCHWISE_SANITIZE)
  set(level -O0)
endif()
set_source_files_properties(cuda/library.cpp cudart/library.cpp hip/library.cpp
  PROPERTIES COMPILE_OPTIONS ${level})
pitchwise_private_library(pitchwise_cuda cuda VERSION .1 SOURCES cuda/library.cpp
  USES pitchwise_driver pitchwise_internals EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/cuda/exports.map)
pitchwise_link_to(libcuda.so.1 libcuda.so)
install(FILES ${folder}/libcuda.so DESTINATION ${destination})

# Not beside the others, where it would shadow NVIDIA's for every program under `pitchwise run`.
pitchwise_private_library(pitchwise_cudart cudart VERSION .12 FOLDER toolkit/lib64
  SOURCES cudart/library.cpp USES pitchwise_cuda pitchwise_driver pitchwise_internals
  EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/cudart/exports.map)
# RPATH and not RUNPATH, so that a real driver on LD_LIBRARY_PATH cannot take the drop-in's place.
target_link_options(pitchwise_cudart PRIVATE LINKER:--disable-new-dtags)
pitchwise_private_library(pitchwise_nvrtc nvrtc VERSION .12 FOLDER toolkit/lib64
  SOURCES rtc/library.cpp USES pitchwise_driver pitchwise_internals
  EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/rtc/exports.map)
function(pitchwise_toolkit_link target link)
  pitchwise_link_to(${target} toolkit/${link})
  get_filename_component(parent ${link} DIRECTORY)
  install(FILES ${folder}/toolkit/${link} DESTINATION ${destination}/toolkit/${parent})
endfunction()
pitchwise_toolkit_link(libcudart.so.12 lib64/libcudart.so)
pitchwise_toolkit_link(libnvrtc.so.12 lib64/libnvrtc.so)
pitchwise_toolkit_link(../../../libcuda.so.1 lib64/stubs/libcuda.so)
pitchwise_toolkit_link(../../libamdhip64.so.7 lib/libamdhip64.so)
pitchwise_toolkit_link(../../libhiprtc.so.7 lib/libhiprtc.so)
pitchwise_private_library(pitchwise_absent pitchwise_absent FOLDER toolkit/lib
  SOURCES hip/absent_library.cpp USES pitchwise_driver pitchwise_internals
  EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/hip/absent_exports.map)
foreach(name IN ITEMS hipblas.so.3 hipfft.so.0 hiprand.so.1 hipsparse.so.4 rocblas.so.5 rocfft.so.0
                      rocsolver.so.0 roctracer64.so.4 roctx64.so.4)
  pitchwise_toolkit_link(libpitchwise_absent.so lib/lib${name})
endforeach()
set(toolkit ${PROJECT_SOURCE_DIR}/toolkit)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${toolkit} ${toolkit}/*)
foreach(name IN LISTS names)
  configure_file(${toolkit}/${name} ${folder}/toolkit/${name} COPYONLY)
endforeach()
install(DIRECTORY ${toolkit} DESTINATION ${destination})

foreach(rocm IN ITEMS 5 6 7)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/hip${rocm}.map)
  add_custom_command(OUTPUT ${exports}
    COMMAND ${CMAKE_CXX_COMPILER} -E -P -x c++ -DPITCHWISE_ROCM=${rocm}
            ${CMAKE_CURRENT_SOURCE_DIR}/hip/exports.map.in -o ${exports}
    DEPENDS hip/exports.map.in hip/entries.def hip/compiler_entries.def)
  pitchwise_private_library(pitchwise_hip${rocm} amdhip64 VERSION .${rocm}
    SOURCES hip/library.cpp ${exports} USES pitchwise_driver pitchwise_internals EXPORTS ${exports})
  target_compile_definitions(pitchwise_hip${rocm} PRIVATE
    PITCHWISE_ROCM=${rocm} PITCHWISE_DIALECT=hip${rocm}_dialect)
  pitchwise_private_library(pitchwise_hiprtc${rocm} hiprtc VERSION .${rocm}
    SOURCES $<TARGET_OBJECTS:pitchwise_hiprtc> USES pitchwise_driver
    EXPORTS ${CMAKE_CURRENT_SOURCE_DIR}/hip/compiler_exports.map)

  set(hip_version ${hip_version_${rocm}})
  string(REPLACE . ";" parts ${hip_version})
  list(POP_FRONT parts major minor patch)
  math(EXPR number "${major} * 10000000 + ${minor} * 100000 + ${patch}")
  list(APPEND version_numbers ${number})
  foreach(name IN ITEMS amdhip64 hiprtc)
    pitchwise_link_to(../../lib${name}.so.${rocm} rocm-${rocm}/lib/lib${name}.so)
  endforeach()
  configure_file(hip/hipconfig.in ${folder}/rocm-${rocm}/bin/hipconfig @ONLY)
  configure_file(hip/hip_runtime_api.h.in ${folder}/rocm-${rocm}/include/hip/hip_runtime_api.h)
  install(DIRECTORY ${folder}/rocm-${rocm} DESTINATION ${destination} USE_SOURCE_PERMISSIONS)
endforeach()
# The toolkit is the last of those.
configure_file(hip/hipconfig.in ${folder}/toolkit/bin/hipconfig @ONLY)
install(PROGRAMS ${folder}/toolkit/bin/hipconfig DESTINATION ${destination}/toolkit/bin)
list(JOIN version_numbers , version_numbers)
set_source_files_properties(common/dialects.cpp PROPERTIES
  COMPILE_DEFINITIONS PITCHWISE_HIP_VERSIONS=${version_numbers})

add_library(pitchwise_hiprtc OBJECT hip/compiler_library.cpp)
target_link_libraries(pitchwise_hiprtc PRIVATE pitchwise_internals)

pitchwise_private_library(pitchwise_redirect pitchwise_redirect
  SOURCES loader/redirect.cpp loader/static_tls.cpp USES ${CMAKE_DL_LIBS})
target_compile_definitions(pitchwise_redirect PRIVATE PITCHWISE_MAJOR='${PROJECT_VERSION_MAJOR}')
# It runs in a namespace of its own, where a sanitizer's runtime cannot.
target_compile_options(pitchwise_redirect PRIVATE -fno-exceptions -fno-sanitize=all)
target_link_options(pitchwise_redirect PRIVATE -fno-sanitize=all)
set_target_properties(pitchwise_redirect PROPERTIES LINKER_LANGUAGE C)
