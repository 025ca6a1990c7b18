find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
set(pytest Python::Interpreter -m pytest -ra -p no:cacheprovider)
add_test(NAME python COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/host)
add_test(NAME python_gpu COMMAND ${pytest} --pitchwise ${CMAKE_CURRENT_SOURCE_DIR}/gpu)
set_tests_properties(python python_gpu PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONDONTWRITEBYTECODE=1")
