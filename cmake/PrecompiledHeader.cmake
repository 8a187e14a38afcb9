# Precompiled headers, each shared by many targets.

# Sets `out` to the compiled targets in the given folders of a project and below.
function(targets_under out project)
  set(found)
  list(TRANSFORM ARGN PREPEND "${PROVENANCE_TREE}/${project}/" OUTPUT_VARIABLE pending)
  while(pending)
    list(POP_FRONT pending folder)
    get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
    list(APPEND pending ${children})
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      get_target_property(sources ${target} SOURCES)
      if(NOT type MATCHES "UTILITY|INTERFACE" AND sources MATCHES "\\.cpp(;|$)")
        list(APPEND found ${target})
      endif()
    endforeach()
  endwhile()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# Adds the target `pch`, which precompiles HEADERS of a project for TARGETS, less the
# sources whose names match EXCEPT. It waits for the target that GENERATES headers.
function(share_precompiled_header pch project)
  cmake_parse_arguments(ARG "" "EXCEPT;GENERATES" "HEADERS;TARGETS" ${ARGN})
  file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/pch.cpp" CONTENT "")
  add_library(${pch} OBJECT EXCLUDE_FROM_ALL "${CMAKE_BINARY_DIR}/pch.cpp")
  llvm_update_compile_flags(${pch})
  add_dependencies(${pch} ${ARG_GENERATES})
  get_directory_property(generated DIRECTORY "${PROVENANCE_TREE}/${project}" BINARY_DIR)
  target_include_directories(${pch} PRIVATE
    "${PROVENANCE_TREE}/${project}/include" "${generated}/include")
  target_compile_options(${pch} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  list(TRANSFORM ARG_HEADERS REPLACE "(.+)" "<${project}/\\1.h>")
  target_precompile_headers(${pch} PRIVATE ${ARG_HEADERS})

  foreach(target IN LISTS ARG_TARGETS)
    target_precompile_headers(${target} REUSE_FROM ${pch})
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^(${ARG_EXCEPT})\\.cpp$")
    list(TRANSFORM sources PREPEND "${folder}/")
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target}
                 PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endforeach()
endfunction()

set(MLIR_CORE_HEADERS
  IR/Builders IR/BuiltinOps IR/BuiltinTypes IR/DialectImplementation
  IR/Dominance IR/IRMapping IR/Matchers IR/OpImplementation IR/PatternMatch
  IR/TypeUtilities Interfaces/ControlFlowInterfaces
  Interfaces/FunctionInterfaces Interfaces/InferTypeOpInterface
  Interfaces/SideEffectInterfaces Pass/Pass Pass/PassManager
  Transforms/DialectConversion Transforms/GreedyPatternRewriteDriver)

# Precompiles what MLIR's dialects, conversions and tests have in common.
function(share_mlir_dialect_headers)
  targets_under(bulk mlir lib/CAPI lib/Conversion lib/Dialect lib/Target test/lib unittests)
  targets_under(unsuited mlir unittests/Support unittests/TableGen)
  # The header refers to libraries that the last one does not link.
  list(REMOVE_ITEM bulk ${unsuited} obj.MLIRSPIRVAttrToLLVMConversion)

  # The exceptions declare names that clash with those of the header.
  share_precompiled_header(pch mlir
    GENERATES mlir-headers
    TARGETS ${bulk}
    EXCEPT "TensorOps|TestBytecodeRoundtrip|BytecodeTest|RemarkTest"
    HEADERS ${MLIR_CORE_HEADERS}
      Dialect/Affine/IR/AffineOps Dialect/Arith/IR/Arith Dialect/Func/IR/FuncOps
      Dialect/GPU/IR/GPUDialect Dialect/LLVMIR/LLVMDialect Dialect/Linalg/IR/Linalg
      Dialect/MemRef/IR/MemRef Dialect/SCF/IR/SCF Dialect/Tensor/IR/Tensor
      Dialect/Vector/IR/VectorOps)
endfunction()
