#include <iterator>
struct Key { int id(); }; struct Node { int id(); };
Node next(Key k);
Node move(Key k);
int f(Key k) { return next(k)./*>Node::id*/id() + move(k)./*>Node::id*/id() + std::move(k)./*>Key::id*/id(); }
