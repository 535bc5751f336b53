struct V {
  int &/*=changing*/at(); int /*=reading*/at() const;
  void /*=left*/take() &; void /*=right*/take() &&;
  int f() const { return /*>reading*/at(); }
  int g() { return /*>changing*/at(); }
};
struct W { V v; mutable V cache; V *p; };
void f(const V &c, V v, const W w) {
  c./*>reading*/at(); v./*>changing*/at(); v./*>left*/take(); V()./*>right*/take();
  w.v./*>reading*/at(); w.cache./*>changing*/at(); w.p->/*>changing*/at();
}
