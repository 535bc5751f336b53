template <bool, class T = void> struct If {};
template <class T> struct If<true, T> { typedef T type; };
template <class T> typename If<sizeof(T) == 1>::type /*=small*/f(T);
template <class T> typename If<(sizeof(T) > 1)>::type /*=large*/f(T);
struct Sized { int size(); typedef int key; };
template <class T> auto /*=sized*/g(T t, int) -> decltype(t.size()); template <class T> void /*=other*/g(T, long);
template <class T> void /*=keyed*/h(T, typename T::key * = 0); void /*=rest*/h(...);
template <class T> auto /*=adds*/i(T t, int) -> decltype(t + t); template <class T> void /*=cannot*/i(T, long);
void use(Sized s) {
  /*>small*/f('a'); /*>large*/f(1); /*>sized*/g(s, 0); /*>other*/g(1, 0); /*>keyed*/h(s); /*>rest*/h(1); /*>adds*/i(1, 0); /*>cannot*/i(s, 0);
}
