struct Type {
  Type *getPointerElementType() { return this; }
  virtual Type *getScalarType() { return this; }
};
