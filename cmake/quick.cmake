# All of MLIR and its tests against an installed LLVM, in the least build time.
include(cmake/InstalledLLVM.cmake)
include(cmake/PrecompiledHeader.cmake)

# NDEBUG stays undefined. This tells lit so, whatever LLVM was built with.
set(LLVM_ENABLE_ASSERTIONS ON)

# An installed LLVM has no llvm_gtest, and without it MLIR drops its unit tests.
add_subdirectory("${PROVENANCE_TREE}/third-party/unittest" unittest)
add_subdirectory("${PROVENANCE_TREE}/mlir" mlir)

# The generators and the code that every test runs are worth optimizing.
targets_under(core mlir
  lib/AsmParser lib/IR lib/Pass lib/Rewrite lib/Support lib/TableGen
  lib/Transforms tools/mlir-tblgen)
foreach(target IN LISTS core)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

share_mlir_dialect_headers()

# The same test suite with lit's spirv-tools feature, for the tools on the PATH.
file(CONFIGURE OUTPUT spirv-tools/lit.site.cfg.py CONTENT [[
lit_config.load_config(config, "@CMAKE_BINARY_DIR@/mlir/test/lit.site.cfg.py")
config.available_features.add("spirv-tools")
]] @ONLY)

include(cmake/Version.cmake)

# With assertions, this file calls a printer that a release of LLVM lacks.
set_source_files_properties("${PROVENANCE_TREE}/mlir/lib/ExecutionEngine/JitRunner.cpp"
  DIRECTORY "${PROVENANCE_TREE}/mlir/lib/ExecutionEngine"
  PROPERTIES COMPILE_DEFINITIONS NDEBUG)
