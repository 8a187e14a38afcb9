# The benchmark driver, with one optimization level throughout and no assertions.
include(cmake/InstalledLLVM.cmake)
include(cmake/PrecompiledHeader.cmake)

add_subdirectory("${PROVENANCE_TREE}/mlir" mlir EXCLUDE_FROM_ALL)

mlir_targets_under(bulk lib/Analysis lib/Dialect lib/Transforms)
share_precompiled_header(TARGETS ${bulk} EXCEPT TensorOps HEADERS ${MLIR_CORE_HEADERS})

add_executable(core-opt bench/core-opt.cpp)
llvm_update_compile_flags(core-opt)
target_include_directories(core-opt PRIVATE
  "${PROVENANCE_TREE}/mlir/include" "${CMAKE_BINARY_DIR}/mlir/include")
target_link_libraries(core-opt PRIVATE
  MLIRArithDialect MLIRControlFlowDialect MLIRFuncDialect MLIRMemRefDialect
  MLIROptLib MLIRSCFDialect MLIRTransforms)
