# LLVM and MLIR from the patched tree, through upstream's own entry point.
add_subdirectory("${PROVENANCE_TREE}/llvm" llvm)
file(CREATE_LINK llvm/bin "${CMAKE_BINARY_DIR}/bin" SYMBOLIC)
include(cmake/Version.cmake)
