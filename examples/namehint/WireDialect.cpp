//===- WireDialect.cpp - A dialect with a name hint -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WireDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Hints.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

MLIR_DEFINE_EXPLICIT_TYPE_ID(WireDialect)

WireDialect::WireDialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<WireDialect>()) {
  // Of two names, the longer one survives.
  declareHint(*this, "wire.name")
      .followValue()
      .rankBy<StringAttr>([](StringAttr name) { return name.size(); });
}

/// Rewrites `(a ^ b) | (a & b)` as `a | b`. It knows nothing of hints.
static LogicalResult simplifyOr(arith::OrIOp op, PatternRewriter &rewriter) {
  auto either = op.getLhs().getDefiningOp<arith::XOrIOp>();
  auto both = op.getRhs().getDefiningOp<arith::AndIOp>();
  if (!either || !both ||
      !llvm::equal(either.getOperands(), both.getOperands()))
    return failure();
  rewriter.replaceOpWithNewOp<arith::OrIOp>(op, both.getLhs(), both.getRhs());
  return success();
}

void WireDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  patterns.add(simplifyOr);
}
