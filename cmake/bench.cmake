# The benchmark drivers from stock or from one topic, optimized as in the release preset.
include(cmake/InstalledLLVM.cmake)
include(cmake/PrecompiledHeader.cmake)

add_subdirectory("${PROVENANCE_TREE}/mlir" mlir EXCLUDE_FROM_ALL)

targets_under(bulk mlir lib/Analysis lib/Conversion lib/Dialect lib/Transforms)
share_precompiled_header(pch mlir
  GENERATES mlir-headers TARGETS ${bulk} EXCEPT TensorOps HEADERS ${MLIR_CORE_HEADERS})

include(cmake/Drivers.cmake)
