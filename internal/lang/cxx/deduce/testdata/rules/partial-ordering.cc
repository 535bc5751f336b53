template <class T> struct Box {};
template <class T> void /*=value*/f(T); template <class T> void /*=pointer*/f(T *); template <class T> void /*=constant*/f(const T *);
template <class T> void /*=box*/f(Box<T>);
template <class T, class U> void /*=mixed*/g(T, U); template <class T> void /*=alike*/g(T, T);
template <class... T> void /*=many*/h(T...); template <class T> void /*=single*/h(T);
void use(int *p, const int *c) {
  /*>value*/f(1); /*>pointer*/f(p); /*>constant*/f(c); /*>box*/f(Box<int>());
  /*>alike*/g(1, 1); /*>mixed*/g(1, 'a'); /*>single*/h(1); /*>many*/h(1, 2);
}
