# fir-opt and tco against the MLIR of this build, and the target check-fir.
# Flang's own top level would need Clang and all of the front end.
set(FLANG_SOURCE_DIR "${PROVENANCE_TREE}/flang")
set(FLANG_BINARY_DIR "${CMAKE_CURRENT_BINARY_DIR}")
set(FLANG_INCLUDE_TESTS ON)
set(FLANG_VERSION "${LLVM_PACKAGE_VERSION}")
foreach(part MAJOR MINOR)
  set(FLANG_VERSION_${part} ${LLVM_VERSION_${part}})
endforeach()
set(FLANG_VERSION_PATCHLEVEL ${LLVM_VERSION_PATCH})
configure_file("${FLANG_SOURCE_DIR}/include/flang/Version.inc.in" include/flang/Version.inc)
configure_file("${FLANG_SOURCE_DIR}/include/flang/Config/config.h.cmake"
               include/flang/Config/config.h)

set(CMAKE_INCLUDE_CURRENT_DIR ON)
set(MLIR_MAIN_SRC_DIR "${PROVENANCE_TREE}/mlir")
include_directories(
  "${FLANG_BINARY_DIR}/include" "${FLANG_SOURCE_DIR}/include"
  "${MLIR_MAIN_SRC_DIR}/include" "${CMAKE_BINARY_DIR}/mlir/include")
add_compile_definitions(FLANG_INCLUDE_TESTS=1 FLANG_LITTLE_ENDIAN=1)
add_compile_options(-Wno-ctad-maybe-unsupported -Wno-deprecated-copy -Wno-nested-anon-types)

# The libraries of the front end know nothing of MLIR, so the installed ones serve.
add_library(FortranEvaluate STATIC IMPORTED)
set_target_properties(FortranEvaluate PROPERTIES
  IMPORTED_LOCATION "${LLVM_LIBRARY_DIR}/libFortranEvaluate.a"
  INTERFACE_LINK_LIBRARIES
    "${LLVM_LIBRARY_DIR}/libFortranParser.a;${LLVM_LIBRARY_DIR}/libFortranDecimal.a;FortranSupport")

# No library of the optimizer links with Clang.
function(clang_target_link_libraries)
endfunction()

# Nothing of this is installed.
set(LLVM_INSTALL_TOOLCHAIN_ONLY ON)
include("${FLANG_SOURCE_DIR}/cmake/modules/AddFlang.cmake")
include(VersionFromVCS)
foreach(folder include lib/Optimizer lib/Support lib/Utils test/lib tools/fir-opt tools/tco)
  add_subdirectory("${FLANG_SOURCE_DIR}/${folder}" ${folder})
endforeach()

targets_under(bulk flang lib/Optimizer lib/Utils test/lib)
share_precompiled_header(flang-pch mlir
  GENERATES mlir-headers
  TARGETS ${bulk}
  HEADERS ${MLIR_CORE_HEADERS}
    Dialect/Arith/IR/Arith Dialect/Func/IR/FuncOps Dialect/LLVMIR/LLVMDialect
    Dialect/OpenACC/OpenACC Dialect/OpenMP/OpenMPDialect Dialect/SCF/IR/SCF)

configure_file(lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
add_custom_target(check-fir
  COMMAND "${LLVM_EXTERNAL_LIT}" -sv "${FLANG_BINARY_DIR}/test"
  DEPENDS fir-opt tco mlir-opt mlir-translate
  USES_TERMINAL)
