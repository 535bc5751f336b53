struct A { int n; };
struct B { int n; };
struct M {
  A operator+(int); B operator+(M); A operator-(); B operator[](int); A operator()(int); B operator()(char *);
  A operator++(); B operator++(int); A operator*(); B *operator->(); A operator<(M);
};
B operator*(int, M);
enum class E {}; A operator|(E, E);
struct Outer { M operator->(); };
int f(M m, E e, Outer o) {
  return (m + 1)./*>A::n*/n + (m + m)./*>B::n*/n + (-m)./*>A::n*/n + m[0]./*>B::n*/n + m(1)./*>A::n*/n + m(nullptr)./*>B::n*/n +
         (++m)./*>A::n*/n + (m++)./*>B::n*/n + (*m)./*>A::n*/n + m->/*>B::n*/n + (2 * m)./*>B::n*/n + (e | e)./*>A::n*/n + o->/*>B::n*/n +
         (m < m)./*>A::n*/n +
         m./*>M::operator-*/operator-().n;
}
