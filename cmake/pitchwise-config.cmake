include("${CMAKE_CURRENT_LIST_DIR}/pitchwise-targets.cmake")
