// A built-in trait is a constant even where it reads like the type of a function.
template <bool> struct Pick { void /*=no*/go(); };
template <> struct Pick<true> { void /*=yes*/go(); };
template <class T, class... A> struct Makes : Pick<__is_constructible(T, A...)> {};
struct Pen { Pen(int); };

void f(Makes<Pen, int> a, Makes<Pen, int, int> b) {
  a./*>yes*/go();
  b./*>no*/go();
}
