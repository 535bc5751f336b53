template <class...> using Void = void;
template <class T> T &&declval();
template <class T, class = void> struct Has { int /*=no*/n; };
template <class T> struct Has<T, Void<decltype(declval<T>().size())>> { int /*=yes*/n; };
template <class T, class = void> struct Equal { int /*=unequal*/n; };
template <class T> struct Equal<T, Void<decltype(declval<T>() == declval<T>())>> { int /*=equal*/n; };
struct Sized { int size(); bool operator==(const Sized &) const; }; struct Bare {};
int f() {
  return Has<Sized>()./*>yes*/n + Has<Bare>()./*>no*/n + Has<int>()./*>no*/n +
         Equal<Sized>()./*>equal*/n + Equal<Bare>()./*>unequal*/n + Equal<int>()./*>equal*/n;
}
