struct S { int n; };
void /*=left*/f(S &); void /*=constant*/f(const S &); void /*=right*/f(S &&);
S make();
void g(S s, const S c, S &&r) {
  /*>left*/f(s); /*>constant*/f(c); /*>right*/f(make()); /*>left*/f(r); /*>right*/f(static_cast<S &&>(s)); /*>right*/f({});
}
void /*=lvalue*/h(const long &); void /*=rvalue*/h(long &&);
void i(int n, long l) { /*>rvalue*/h(n); /*>lvalue*/h(l); }
