struct A { int n; };
struct B { int n; };
A operator""_a(unsigned long long);
B operator""_b(const char *, unsigned long);
A operator""_f(long double);
void /*=a*/f(A); void /*=b*/f(B); void f(const char *); void f(float);
int g() { /*>b*/f("x"_b); /*>a*/f(1_a); /*>a*/f(1.5_f); return "x"_b./*>B::n*/n; }
