# One precompiled header, shared by many of MLIR's targets.

# Sets `out` to the compiled targets in the given folders of mlir/ and below.
function(mlir_targets_under out)
  set(found)
  list(TRANSFORM ARGN PREPEND "${PROVENANCE_TREE}/mlir/" OUTPUT_VARIABLE pending)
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

# Precompiles HEADERS for TARGETS, less the sources whose names match EXCEPT.
function(share_precompiled_header)
  cmake_parse_arguments(ARG "" "EXCEPT" "HEADERS;TARGETS" ${ARGN})
  file(CONFIGURE OUTPUT pch.cpp CONTENT "")
  add_library(pch OBJECT EXCLUDE_FROM_ALL "${CMAKE_BINARY_DIR}/pch.cpp")
  llvm_update_compile_flags(pch)
  add_dependencies(pch mlir-headers)
  target_include_directories(pch PRIVATE
    "${PROVENANCE_TREE}/mlir/include" "${CMAKE_BINARY_DIR}/mlir/include")
  target_compile_options(pch PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  list(TRANSFORM ARG_HEADERS REPLACE "(.+)" "<mlir/\\1.h>")
  target_precompile_headers(pch PRIVATE ${ARG_HEADERS})

  foreach(target IN LISTS ARG_TARGETS)
    target_precompile_headers(${target} REUSE_FROM pch)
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
