namespace a { void /*=number*/f(int); struct T { int n; }; }
namespace b { void /*=text*/f(const char *); }
namespace common { using a::/*>number*/f; using b::f; using a::T; }
void g(common::/*>a::T*/T t) { common::/*>number*/f(1); common::/*>text*/f(""); t./*>a::T::n*/n = 1; }
void h() { using a::f; using b::f; /*>number*/f(1); /*>text*/f(""); }
