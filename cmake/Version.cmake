# Gives the tools their --version. scripts/build writes the revision.
file(APPEND "${CMAKE_BINARY_DIR}/revision.inc" "")
foreach(tool mlir-opt mlir-translate)
  target_sources(${tool} PRIVATE "${CMAKE_CURRENT_LIST_DIR}/Version.cpp")
  set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/Version.cpp"
    TARGET_DIRECTORY ${tool} PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_BINARY_DIR}")
endforeach()
