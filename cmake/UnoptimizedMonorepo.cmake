# Without optimization, a build spends most of its time in parsing headers and in
# running slow generators. LLVM's project() includes this file to shorten both.
include("${CMAKE_CURRENT_LIST_DIR}/PrecompiledHeader.cmake")

function(shorten_unoptimized_build)
  foreach(target LLVMSupport LLVMTableGen)
    target_compile_options(${target} PRIVATE -O1)
  endforeach()

  share_mlir_dialect_headers()

  targets_under(passes llvm lib/Analysis lib/CodeGen lib/Transforms)
  list(REMOVE_ITEM passes LLVMCodeGenTypes)
  share_precompiled_header(llvm-pch llvm
    GENERATES intrinsics_gen
    TARGETS ${passes}
    HEADERS
      ADT/Statistic IR/Dominators IR/IRBuilder IR/IntrinsicInst IR/Module IR/PassManager
      Support/CommandLine)
endfunction()

# By the end of LLVM's directory, its targets exist and its flags are set.
cmake_language(DEFER CALL shorten_unoptimized_build)
