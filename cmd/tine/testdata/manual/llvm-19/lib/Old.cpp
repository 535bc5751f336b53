#include "Type.h"
Type *old(Type *T) { return T->getPointerElementType()->getScalarType(); }
struct VectorType : Type {
  Type *getScalarType() override { return nullptr; }
};
