//===- WireDialect.cpp - A dialect with a name hint -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "WireDialect.h"

#include "mlir/IR/OperationEquivalenceInterface.h"
#include "mlir/Interfaces/CSEInterfaces.h"

using namespace mlir;

MLIR_DEFINE_EXPLICIT_TYPE_ID(WireDialect)

static constexpr StringLiteral hintName = "wire.name";

namespace {
struct WireEquivalenceInterface : DialectOperationEquivalenceInterface {
  using DialectOperationEquivalenceInterface::
      DialectOperationEquivalenceInterface;

  bool isNonEssentialAttribute(NamedAttribute attr) const final {
    return attr.getName() == hintName;
  }
};

/// Of two names, the longer one survives.
struct WireCSEInterface : DialectCSEInterface {
  using DialectCSEInterface::DialectCSEInterface;

  DictionaryAttr
  combineDiscardableAttributes(DictionaryAttr opAttr,
                               DictionaryAttr existingOpAttr) const final {
    auto length = [](DictionaryAttr attrs) {
      auto name = attrs.getAs<StringAttr>(hintName);
      return name ? name.size() : 0;
    };
    return length(opAttr) > length(existingOpAttr) ? opAttr : existingOpAttr;
  }
};
} // namespace

WireDialect::WireDialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<WireDialect>()) {
  addInterfaces<WireEquivalenceInterface, WireCSEInterface>();
}
