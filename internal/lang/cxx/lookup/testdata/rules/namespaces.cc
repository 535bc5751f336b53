namespace a { int x; namespace b { int x; int f() { return /*>a::b::x*/x + a::/*>a::x*/x; } } }
namespace a::b { int g() { return /*>a::b::x*/x; } int h(); }
int a::b::/*>a::b::h definition*/h() { return /*>a::b::x*/x; }
namespace /*=alias*/ab = a::/*>a::b*/b;
int y = /*>alias*/ab::/*>a::b::x*/x;
namespace { int /*=hidden*/z; }
int w = /*>hidden*/z;
