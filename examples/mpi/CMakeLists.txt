# Debian's plain names change from one MPI to the other as packages are installed.
if(NOT DEFINED MPI_EXECUTABLE_SUFFIX AND NOT DEFINED MPI_CXX_COMPILER AND EXISTS /usr/bin/mpicxx.mpich)
  set(MPI_EXECUTABLE_SUFFIX .mpich)
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "The stencil example is left out: it needs MPI")
  add_test(NAME example_stencil COMMAND sh -c "echo 'skipped: it needs MPI' && exit 77")
  set_tests_properties(example_stencil PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

add_executable(example_stencil stencil.cpp)
target_link_libraries(example_stencil PRIVATE pitchwise::pitchwise MPI::MPI_CXX)
foreach(ranks IN ITEMS 1 2 8)
  add_test(NAME example_stencil_${ranks}
           COMMAND ${expect} "on ${ranks} ranks, 0 cells differ"
                   ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:example_stencil>)
  # Open MPI would refuse more ranks than cores, and the root of a container.
  set_tests_properties(example_stencil_${ranks} PROPERTIES
    ENVIRONMENT "OMPI_MCA_rmaps_base_oversubscribe=1;PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe;OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
endforeach()
