int /*=global*/size();
template <class T> struct Base { int size(); int count; };
template <class T> struct Leaf : Base<T> {
  int f() { return /*>global*/size(); }
  int g() { return this->/*>Base::size Dependent*/size() + Base<T>::/*>Base::count Dependent*/count; }
  int h(T t) { return t./*>none Dependent*/size() + this->/*>Leaf::f*/f(); }
};
