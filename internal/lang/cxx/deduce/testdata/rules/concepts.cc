template <class T> concept /*=small*/Small = sizeof(T) == 1;
template <class T> concept Sized = requires(T /*=operand*/t) { /*>operand*/t.size(); };
template </*>small*/Small /*=parameter*/T> void /*=constrained*/f(/*>parameter*/T);
template <class T> void /*=unconstrained*/f(T);
template <class T> requires /*>small*/Small<T> void /*=narrow*/g(T);
void /*=wide*/g(long);
template <class T> void /*=trailing*/h(T) requires Sized<T>;
void /*=rest*/h(...);
struct List { int size(); };
template <class T> struct Box { int /*=primary*/n; };
template <Small T> struct Box<T> { int /*=packed*/n; };
void use(List l) {
  /*>constrained*/f('a'); /*>unconstrained*/f(1); /*>narrow*/g('a'); /*>wide*/g(1); /*>trailing*/h(l); /*>rest*/h(1);
  Box<int>()./*>primary*/n; Box<char>()./*>packed*/n;
}
