#include "missing.h"
int size();
struct Leaf : Missing { int own; int f() { return /*>size UnknownBase*/size() + /*>Leaf::own*/own; } };
int f(Leaf l, Missing m) { return l./*>none UnknownBase*/other + m./*>none UnknownType*/own + /*>none NotDeclared*/absent; }
