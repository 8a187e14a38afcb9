# Adds all of MLIR, with its tests, to a directory that has included InstalledLLVM.cmake.
include(cmake/PrecompiledHeader.cmake)

# lit puts this folder first on the PATH, before LLVM's, which may hold an installed MLIR.
set(LLVM_LIT_TOOLS_DIR "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

# An installed LLVM has no llvm_gtest, and without it MLIR drops its unit tests.
add_subdirectory("${PROVENANCE_TREE}/third-party/unittest" unittest)
add_subdirectory("${PROVENANCE_TREE}/mlir" mlir)

# GoogleTest names LLVM's own include folder, which may hold an installed MLIR.
foreach(property INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES)
  get_target_property(folders llvm_gtest ${property})
  list(REMOVE_ITEM folders "$<BUILD_INTERFACE:${LLVM_BINARY_DIR}/include>")
  set_target_properties(llvm_gtest PROPERTIES ${property} "${folders}")
endforeach()

share_mlir_dialect_headers()

# The same test suite with lit's spirv-tools feature, for the tools on the PATH.
file(CONFIGURE OUTPUT spirv-tools/lit.site.cfg.py CONTENT [[
lit_config.load_config(config, "@CMAKE_BINARY_DIR@/mlir/test/lit.site.cfg.py")
config.available_features.add("spirv-tools")
]] @ONLY)

# The CMake package of the build folder, and the one that is installed.
foreach(folder lib/cmake/mlir mlir/cmake/modules/CMakeFiles)
  file(APPEND "${CMAKE_BINARY_DIR}/${folder}/MLIRConfig.cmake" [[

# LLVM's include folder may hold another MLIR, and projects often name it first.
list(PREPEND LLVM_INCLUDE_DIRS ${MLIR_INCLUDE_DIRS})

# An installed LLVM has no llvm-lit, which add_lit_testsuite would look for.
set(LLVM_EXTERNAL_LIT "${LLVM_TOOLS_BINARY_DIR}/lit" CACHE STRING "Path of lit")
]])
endforeach()

include(cmake/Version.cmake)
