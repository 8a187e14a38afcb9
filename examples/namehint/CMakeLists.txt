cmake_minimum_required(VERSION 3.20)
project(namehint C CXX)

set(CMAKE_CXX_STANDARD 17)
find_package(MLIR REQUIRED CONFIG)

add_executable(namehint-cse namehint-cse.cpp WireDialect.cpp)
target_include_directories(namehint-cse SYSTEM PRIVATE
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_compile_options(namehint-cse PRIVATE $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_link_libraries(namehint-cse PRIVATE
  MLIRArithDialect MLIRFuncDialect MLIRParser MLIRTransforms)
