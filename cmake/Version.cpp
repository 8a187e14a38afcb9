//===- Version.cpp - Names the series in --version ------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

/// LLVM's own printer describes the build of its library, not that of the tool.
static void printVersion(llvm::raw_ostream &os) {
  os << "LLVM version " LLVM_VERSION_STRING "\n";
#ifdef __OPTIMIZE__
  os << "  Optimized build";
#else
  os << "  DEBUG build";
#endif
#ifndef NDEBUG
  os << " with assertions";
#endif
  os << ".\nMLIR Provenance patch series"
#include "revision.inc"
     << "\n";
}

[[maybe_unused]] static const bool registered =
    (llvm::cl::SetVersionPrinter(printVersion), true);
