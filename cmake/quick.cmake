# All of MLIR and its tests against an installed LLVM, in the least build time.
include(cmake/InstalledLLVM.cmake)

# NDEBUG stays undefined. This tells lit so, whatever LLVM was built with.
set(LLVM_ENABLE_ASSERTIONS ON)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(
    "--warning-suppression-mappings=${CMAKE_CURRENT_LIST_DIR}/warning-suppressions.txt")
endif()

# LLVM compiles everything with -fPIC. A second one would make BUILD_SHARED_LIBS recompile.
set(CMAKE_CXX_COMPILE_OPTIONS_PIC "")

include(cmake/AllOfMLIR.cmake)

# The generators and the code that every test runs are worth optimizing.
targets_under(core mlir
  lib/AsmParser lib/IR lib/Pass lib/Rewrite lib/Support lib/TableGen
  lib/Transforms tools/mlir-tblgen)
foreach(target IN LISTS core)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

# With assertions, this file calls a printer that a release of LLVM lacks.
set_source_files_properties("${PROVENANCE_TREE}/mlir/lib/ExecutionEngine/JitRunner.cpp"
  DIRECTORY "${PROVENANCE_TREE}/mlir/lib/ExecutionEngine"
  PROPERTIES COMPILE_DEFINITIONS NDEBUG)

option(PROVENANCE_FLANG "Add Flang's fir-opt and tco, and the target check-fir" OFF)
if(PROVENANCE_FLANG)
  add_subdirectory(cmake/flang flang)
endif()
