struct V { void /*=changing*/at(); void /*=reading*/at() const; };
void f(V v, V &r) {
  [v] { v./*>reading*/at(); };
  [=] { r./*>reading*/at(); V own; own./*>changing*/at(); };
  [&] { v./*>changing*/at(); };
  [=, &v] { v./*>changing*/at(); };
  [&, v] { v./*>reading*/at(); r./*>changing*/at(); };
  [v]() mutable { v./*>changing*/at(); };
  [c = v] { c./*>reading*/at(); };
  [&c = v] { c./*>changing*/at(); };
  [](V own) { own./*>changing*/at(); };
}
struct W { V v; void g() { [=] { v./*>changing*/at(); }; } };
