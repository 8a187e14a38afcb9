//===- namehint-cse.cpp - Simplifies the input and keeps its names --------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WireDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/AsmNameTable.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

int main(int argc, char **argv) {
  llvm::cl::opt<std::string> input(llvm::cl::Positional, llvm::cl::Required,
                                   llvm::cl::desc("<input file>"));
  llvm::cl::ParseCommandLineOptions(argc, argv);

  MLIRContext context;
  context.loadDialect<arith::ArithDialect, func::FuncDialect, WireDialect>();

  AsmNameTable names;
  ParserConfig config(&context);
  config.setNameTable(&names);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(input, config);

  PassManager passes(&context);
  passes.addPass(createCSEPass());
  passes.addPass(createCanonicalizerPass());
  if (!module || failed(passes.run(*module)))
    return 1;

  module->print(llvm::outs(), OpPrintingFlags().useNameTable(&names));
  return 0;
}
