struct Top { int a, b; void f(int); };
struct Side { int c; };
struct Leaf : /*>Top derived*/Top, Side { int b; void f(long); int g() { return /*>Top::a*/a + /*>Side::c*/c; } };
int f(Leaf l) { l./*>Leaf::f*/f(1); l.Top::/*>Top::f*/f(1); return l./*>Leaf::b*/b + l./*>Top*/Top::/*>Top::b*/b; }
struct Both : Top { using Top::f; void f(char *); };
void g(Both b) { b./*>Top::f*/f(1); }
