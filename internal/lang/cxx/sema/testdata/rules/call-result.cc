struct Key { int id(); }; struct Node { int id(); };
Node next(Key k);
int f(Key k) { return next(k)./*>Node::id*/id(); }
struct M { Key get(int); Node get(const char *); Node (*make)(); Key (M::*method)(); Node M::*field; };
void g(M m, M *p) {
  m.get("x")./*>Node::id*/id(); m.get(1)./*>Key::id*/id(); m.make()./*>Node::id*/id(); (*m.make)()./*>Node::id*/id();
  (m.*m.method)()./*>Key::id*/id(); (p->*m.field)./*>Node::id*/id();
}
