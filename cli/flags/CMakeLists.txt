# The flags that the command and pitchwise-bench have in common.
add_library(pitchwise_flags STATIC gpu.cpp parse.cpp shape.cpp)
target_include_directories(pitchwise_flags PUBLIC ..)
target_link_libraries(pitchwise_flags PUBLIC pitchwise::pitchwise fmt::fmt CLI11::CLI11)
pitchwise_compile_together(pitchwise_flags)
# Nearly all of the build time of these programs goes to templates of CLI11 and JSON, and none of
# their run time.
target_compile_options(pitchwise_flags PUBLIC -O0)
