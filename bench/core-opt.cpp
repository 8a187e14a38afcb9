//===- core-opt.cpp - The driver that the benchmarks time -----------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"

#ifdef WITH_CONVERSION
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#endif

using namespace mlir;

int main(int argc, char **argv) {
  registerTransformsPasses();
  DialectRegistry registry;
#ifdef WITH_CONVERSION
  registerPass([] { return createArithToLLVMConversionPass(); });
  registry.insert<DLTIDialect, LLVM::LLVMDialect>();
#endif
  registry.insert<arith::ArithDialect, cf::ControlFlowDialect,
                  func::FuncDialect, memref::MemRefDialect, scf::SCFDialect>();
  return asMainReturnCode(
      MlirOptMain(argc, argv, "MLIR core optimizer\n", registry));
}
