//===- WireDialect.h - A dialect with a name hint ---------------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef NAMEHINT_WIREDIALECT_H
#define NAMEHINT_WIREDIALECT_H

#include "mlir/IR/Dialect.h"

/// Declares the hint `wire.name`, which may stand on the ops of any dialect.
class WireDialect : public mlir::Dialect {
public:
  explicit WireDialect(mlir::MLIRContext *context);
  static llvm::StringRef getDialectNamespace() { return "wire"; }
  void
  getCanonicalizationPatterns(mlir::RewritePatternSet &patterns) const override;
};

MLIR_DECLARE_EXPLICIT_TYPE_ID(WireDialect)

#endif // NAMEHINT_WIREDIALECT_H
