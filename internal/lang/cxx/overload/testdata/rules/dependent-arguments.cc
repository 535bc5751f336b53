void /*=number*/f(int); void f(const char *);
namespace n { struct S {}; }
template <class T> void g(T t) { /*>any AmbiguousCall*/f(t); /*>number*/f(1); }
