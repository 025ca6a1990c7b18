find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(PkgConfig REQUIRED)
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)

# Peers are compiled for this very CPU, as their users could; Pitchwise is not.
target_compile_options(pitchwise_harness PRIVATE -march=native)
add_compile_options(-march=native)

# main.py loads this, so that NumPy and PyTorch run in the same process as the rest.
add_library(pitchwise_peers MODULE eigen.cpp main.cpp opencv.cpp)
target_include_directories(pitchwise_peers SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(pitchwise_peers
  PRIVATE pitchwise_harness CLI11::CLI11 Eigen3::Eigen ${OPENCV_CORE_LIBRARY} ${CMAKE_DL_LIBS})

# The two MPIs export the same names, so each has a module of its own.
add_compile_definitions(OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
foreach(mpi IN ITEMS mpich ompi-c)
  pkg_check_modules(${mpi} REQUIRED IMPORTED_TARGET ${mpi})
  add_library(peer_${mpi} MODULE mpi.cpp)
  target_link_libraries(peer_${mpi} PRIVATE pitchwise_harness PkgConfig::${mpi})
  add_dependencies(pitchwise_peers peer_${mpi})

  add_executable(halo_${mpi} halo.cpp)
  target_include_directories(halo_${mpi} PRIVATE .. ${PROJECT_SOURCE_DIR}/examples/mpi)
  target_link_libraries(halo_${mpi} PRIVATE pitchwise::pitchwise fmt::fmt PkgConfig::${mpi})
endforeach()
target_compile_definitions(pitchwise_peers PRIVATE
  MPICH_MODULE="$<TARGET_FILE:peer_mpich>" OPEN_MPI_MODULE="$<TARGET_FILE:peer_ompi-c>")
