// An operand of unknown type must not send an operator that tests itself into endless recursion.
template <class T> T &&declval();
struct Out { void /*=flush*/flush(); };
template <class T> struct Maybe {};
template <class T, class = decltype(declval<Out &>() << declval<const T &>())> Out &operator<<(Out &, const Maybe<T> &);
Out &operator<<(Out &, int);

void f(Out &out) { (out << missing)./*>flush*/flush(); }
