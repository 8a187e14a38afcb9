# Builds the patched tree. Everything that is only about this build lives here
# and in cmake/, so that the patches hold only what upstream would merge.
cmake_minimum_required(VERSION 3.25)
project(mlir-provenance C CXX ASM)

set(PROVENANCE_TREE "${CMAKE_SOURCE_DIR}/llvm-project" CACHE PATH
    "The LLVM monorepo to build")
set(PROVENANCE_FLAVOR quick CACHE STRING "Which file of cmake/ describes the build")

if(NOT EXISTS "${PROVENANCE_TREE}/mlir/CMakeLists.txt")
  message(FATAL_ERROR
    "${PROVENANCE_TREE} holds no LLVM source. Run scripts/series apply.")
endif()

# The depend mode spares ccache a run of the preprocessor on each miss. The
# sloppiness lets it hit on objects that use a precompiled header.
find_program(CCACHE ccache REQUIRED)
set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_DEPEND=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    "${CCACHE}")
set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})

include("cmake/${PROVENANCE_FLAVOR}.cmake")
