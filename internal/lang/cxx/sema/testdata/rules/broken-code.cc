struct S { int n; int ) 1; int m; };
int f(S s) { s./*>S::n*/n = = 1; return s./*>S::m*/m; }
int g(S s) { return s./*>S::n*/n
