namespace a { int x, y; }
namespace b { using namespace /*>a*/a; int y; }
namespace c { int x; namespace d { using namespace a; int f() { return /*>c::x*/x; } } }
int f() { using namespace b; return /*>a::x*/x; }
int g() { return b::/*>a::x*/x + b::/*>b::y*/y; }
