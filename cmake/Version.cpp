//===- Version.cpp - Names the series in --version ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

static void printVersion(llvm::raw_ostream &os) {
  os << "MLIR Provenance patch series"
#include "revision.inc"
     << "\n";
}

[[maybe_unused]] static const bool registered =
    (llvm::cl::AddExtraVersionPrinter(printVersion), true);
