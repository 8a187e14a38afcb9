# LLVM and MLIR from the patched tree, through upstream's own entry point.
if(CMAKE_BUILD_TYPE STREQUAL Debug)
  set(CMAKE_PROJECT_LLVM_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/UnoptimizedMonorepo.cmake")
endif()
add_subdirectory("${PROVENANCE_TREE}/llvm" llvm)
file(CREATE_LINK llvm/bin "${CMAKE_BINARY_DIR}/bin" SYMBOLIC)
include(cmake/Version.cmake)
