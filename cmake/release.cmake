# All of MLIR and its tests against an installed LLVM, optimized and without assertions.
include(cmake/InstalledLLVM.cmake)

# Warnings are the business of the quick preset. Without them, clang skips some analyses.
add_compile_options(-w)

include(cmake/AllOfMLIR.cmake)
include(cmake/Drivers.cmake)

# The unit tests are no part of the tools or the package, so they get no time of the optimizer.
# They keep the flags of the precompiled header, which -O0 would not match.
targets_under(unit_tests mlir unittests)
foreach(target IN LISTS unit_tests)
  target_compile_options(${target} PRIVATE "SHELL:-Xclang -disable-llvm-passes")
endforeach()
