find_package(nlohmann_json 3.10 REQUIRED)

target_sources(pitchwise_cli PRIVATE command.cpp orphans.cpp results.cpp sarif.cpp suppressions.cpp terminal.cpp)
target_link_libraries(pitchwise_cli PRIVATE nlohmann_json::nlohmann_json)
