# The drivers of scripts/bench: mlir-opt with a few dialects.
function(add_driver name)
  add_library(${name}-main OBJECT EXCLUDE_FROM_ALL bench/core-opt.cpp)
  llvm_update_compile_flags(${name}-main)
  target_include_directories(${name}-main PRIVATE
    "${PROVENANCE_TREE}/mlir/include" "${CMAKE_BINARY_DIR}/mlir/include")
  target_link_libraries(${name}-main PUBLIC
    MLIRArithDialect MLIRControlFlowDialect MLIRFuncDialect MLIRMemRefDialect
    MLIROptLib MLIRSCFDialect MLIRTransforms ${ARGN})

  add_executable(${name} EXCLUDE_FROM_ALL)
  target_link_libraries(${name} PRIVATE ${name}-main)

  # MLIR hashes the addresses of static data, so a count of instructions depends on
  # where the linker put them. These copies differ only in that.
  foreach(seed RANGE 1 7)
    add_executable(${name}-layout-${seed} EXCLUDE_FROM_ALL)
    target_link_libraries(${name}-layout-${seed} PRIVATE ${name}-main)
    target_link_options(${name}-layout-${seed} PRIVATE "LINKER:--shuffle-sections=*=${seed}")
  endforeach()
endfunction()

add_driver(core-opt)

# A driver of its own, since the conversion needs many more libraries.
add_driver(convert-opt MLIRArithToLLVM MLIRDLTIDialect)
target_compile_definitions(convert-opt-main PRIVATE WITH_CONVERSION)
