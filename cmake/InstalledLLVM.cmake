# Prepares this directory for building MLIR against an installed LLVM. MLIR does
# the same for itself, but only when it is the top-level project.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../patches/base" pinned_line REGEX "^version *=")
string(REGEX MATCH "[0-9]+" pinned_major "${pinned_line}")
string(REGEX MATCH "[0-9]+\\.[0-9]+" pinned_release "${pinned_line}")
find_program(LLVM_CONFIG NAMES llvm-config-${pinned_major} llvm-config REQUIRED)
execute_process(COMMAND "${LLVM_CONFIG}" --cmakedir
                OUTPUT_VARIABLE llvm_cmake_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(LLVM ${pinned_release} CONFIG REQUIRED HINTS "${llvm_cmake_dir}")
list(APPEND CMAKE_MODULE_PATH "${LLVM_CMAKE_DIR}")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
set(LLVM_RUNTIME_OUTPUT_INTDIR "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set(LLVM_LIBRARY_OUTPUT_INTDIR "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
set(LLVM_SHLIB_OUTPUT_INTDIR "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
set(LLVM_EXTERNAL_LIT "${LLVM_TOOLS_BINARY_DIR}/lit" CACHE STRING "Path of lit")

separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
add_definitions(${llvm_definitions})

# An installed MLIR shares LLVM's include folder. Targets and TableGen get a
# folder that has LLVM's headers alone, so no order of paths can show it to them.
set(llvm_headers "${CMAKE_BINARY_DIR}/llvm-headers")
file(MAKE_DIRECTORY "${llvm_headers}")
foreach(name llvm llvm-c)
  file(CREATE_LINK "${LLVM_MAIN_INCLUDE_DIR}/${name}" "${llvm_headers}/${name}" SYMBOLIC)
endforeach()
foreach(variable LLVM_INCLUDE_DIR LLVM_INCLUDE_DIRS LLVM_MAIN_INCLUDE_DIR)
  set(${variable} "${llvm_headers}")
endforeach()
include_directories("${llvm_headers}")

# The preset decides on assertions, whatever LLVM was built with. The checks that change
# the ABI are fixed in LLVM's installed abi-breaking.h, and do not follow NDEBUG.
set(LLVM_ENABLE_ASSERTIONS OFF)

include(GNUInstallDirs)
include(HandleLLVMOptions)
include(AddLLVM)
include(TableGen)
