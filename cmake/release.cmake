# All of MLIR and its tests against an installed LLVM, optimized and without assertions.
include(cmake/InstalledLLVM.cmake)

# Warnings are the business of the quick preset. Without them, clang skips some analyses.
add_compile_options(-w)

include(cmake/AllOfMLIR.cmake)

# GoogleTest names LLVM's own include folder, which may hold an installed MLIR.
foreach(property INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES)
  get_target_property(folders llvm_gtest ${property})
  list(REMOVE_ITEM folders "$<BUILD_INTERFACE:${LLVM_BINARY_DIR}/include>")
  set_target_properties(llvm_gtest PROPERTIES ${property} "${folders}")
endforeach()
