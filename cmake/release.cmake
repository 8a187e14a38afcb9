# All of MLIR and its tests against an installed LLVM, optimized and without assertions.
include(cmake/InstalledLLVM.cmake)

# Warnings are the business of the quick preset. Without them, clang skips some analyses.
add_compile_options(-w)

include(cmake/AllOfMLIR.cmake)
include(cmake/Drivers.cmake)
