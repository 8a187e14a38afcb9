# The benchmark driver, with one optimization level throughout and no assertions.
include(cmake/InstalledLLVM.cmake)
include(cmake/PrecompiledHeader.cmake)

add_subdirectory("${PROVENANCE_TREE}/mlir" mlir EXCLUDE_FROM_ALL)

targets_under(bulk mlir lib/Analysis lib/Dialect lib/Transforms)
share_precompiled_header(pch mlir
  GENERATES mlir-headers TARGETS ${bulk} EXCEPT TensorOps HEADERS ${MLIR_CORE_HEADERS})

add_library(driver OBJECT bench/core-opt.cpp)
llvm_update_compile_flags(driver)
target_include_directories(driver PRIVATE
  "${PROVENANCE_TREE}/mlir/include" "${CMAKE_BINARY_DIR}/mlir/include")
target_link_libraries(driver PUBLIC
  MLIRArithDialect MLIRControlFlowDialect MLIRFuncDialect MLIRMemRefDialect
  MLIROptLib MLIRSCFDialect MLIRTransforms)

add_executable(core-opt)
target_link_libraries(core-opt PRIVATE driver)

# MLIR hashes the addresses of static data, so a count of instructions depends on
# where the linker put them. These copies differ only in that.
foreach(seed RANGE 1 7)
  add_executable(layout-${seed})
  target_link_libraries(layout-${seed} PRIVATE driver)
  target_link_options(layout-${seed} PRIVATE "LINKER:--shuffle-sections=*=${seed}")
  add_dependencies(core-opt layout-${seed})
endforeach()
