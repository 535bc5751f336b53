struct A { int n; };
struct B { int n; };
auto same(auto x) { return x; }
void /*=generic*/f(const auto &); void /*=number*/f(int);
void /*=pointer*/g(auto *); void /*=value*/g(auto);
int use(A a) { /*>generic*/f(a); /*>number*/f(1); /*>pointer*/g(&a); /*>value*/g(a); return same(a)./*>A::n*/n; }
